// The bounded cache of loaded regions, their pipelines, and the one arena in which they all run, one after another.
import type { GeneratedRegion } from '../wgsl/generate.js';
import { capacityFor, Usage } from './buffers.js';
import { LoadedRegion } from './loaded-region.js';
import type { Owner } from './values.js';
import { Weights } from './weights.js';

/**
 * The regions that one call was the last to use are its working set, and this many sets are kept. So repeating a call
 * evicts nothing, and neither does a model with very many regions.
 */
const MAX_WORKING_SETS = 32;
const MAX_PIPELINES = 1024;

interface Entry {
  readonly loaded: LoadedRegion;
  readonly source: WeakRef<GeneratedRegion>;
  readonly owner: Owner;
  lastCall: number;
}

export class Regions {
  readonly #weights: Weights;
  /** By source, least recently used first. */
  readonly #pipelines = new Map<string, Promise<GPUComputePipeline>>();
  readonly #entries = new Set<Entry>();
  readonly #entryOf = new WeakMap<GeneratedRegion, Entry>();
  /** The last is in use. Commands that are not yet submitted may use those that it outgrew. */
  #arenas: GPUBuffer[] = [];
  #calls = 0;

  constructor(
    private readonly device: GPUDevice,
    private readonly bufferBytes: number,
  ) {
    this.#weights = new Weights(device);
  }

  /** The region, ready to be encoded. */
  async load(generated: GeneratedRegion, owner: Owner): Promise<LoadedRegion> {
    let entry = this.#entryOf.get(generated);
    if (!entry) {
      const sources = new Set(
        generated.steps.flatMap(({ launches }) => launches.map(({ source }) => source)),
      );
      const pipelines = await Promise.all(
        Array.from(sources, async (source) => [source, await this.#pipelineFor(source)] as const),
      );
      const loaded = new LoadedRegion(this.device, generated.arenaBytes);
      entry = { loaded, source: new WeakRef(generated), owner, lastCall: this.#calls };
      this.#entries.add(entry);
      this.#entryOf.set(generated, entry);
      loaded.load(generated, new Map(pipelines), this.#weights);
    }
    entry.lastCall = this.#calls;
    entry.loaded.bind(this.#arenaFor(generated.arenaBytes));
    return entry.loaded;
  }

  endCall(): void {
    this.#calls++;
    const calls = [...new Set(Array.from(this.#entries, ({ lastCall }) => lastCall))].sort((a, b) => b - a);
    const oldest = calls[MAX_WORKING_SETS - 1] ?? 0;
    this.#evict(({ lastCall, owner, source }) => lastCall < oldest || owner.isDisposed || !source.deref());
  }

  clear(): void {
    this.#evict(() => true);
    this.#pipelines.clear();
  }

  #evict(isUnwanted: (entry: Entry) => boolean): void {
    let needed = 0;
    for (const entry of this.#entries) {
      if (!isUnwanted(entry)) {
        needed = Math.max(needed, capacityFor(entry.loaded.arenaBytes, this.bufferBytes));
        continue;
      }
      entry.loaded.dispose();
      this.#entries.delete(entry);
      const generated = entry.source.deref();
      if (generated) this.#entryOf.delete(generated);
    }
    const kept = this.#arenas.slice(-1).filter(({ size }) => size <= 2 * needed);
    for (const arena of this.#arenas) if (!kept.includes(arena)) arena.destroy();
    this.#arenas = kept;
  }

  #arenaFor(bytes: number): GPUBuffer {
    if ((this.#arenas.at(-1)?.size ?? -1) < bytes)
      this.#arenas.push(
        this.device.createBuffer({ size: capacityFor(bytes, this.bufferBytes), usage: Usage.storage }),
      );
    return this.#arenas[this.#arenas.length - 1];
  }

  #pipelineFor(code: string): Promise<GPUComputePipeline> {
    const pipeline =
      this.#pipelines.get(code) ??
      this.device.createComputePipelineAsync({
        layout: 'auto',
        compute: { module: this.device.createShaderModule({ code }), entryPoint: 'main' },
      });
    this.#pipelines.delete(code);
    this.#pipelines.set(code, pipeline);
    if (this.#pipelines.size > MAX_PIPELINES)
      this.#pipelines.delete(this.#pipelines.keys().next().value as string);
    return pipeline;
  }
}
