// The owner of compiled regions: it decides which memory they run in, and on how many threads.

import type { CompiledRegion, Engine, EngineOptions, Region, RegionNode } from '@tensorweave/compiler';
import { invalidArgument, TensorweaveError } from '@tensorweave/tensor';
import { hasSimd } from './assembler/features.js';
import type { InstructionSet } from './assembler/instruction-set.js';
import { WEBASSEMBLY } from './assembler/webassembly.js';
import { type Host, WasmRegion } from './compiled-region.js';
import { MAX_HEAP_BYTES } from './memory/heap.js';
import { scratchHeap } from './memory/heap-supply.js';
import { OwnHeap } from './memory/own-heap.js';
import { supports, worthCompiling } from './support.js';
import { Pool } from './threads/pool.js';
import { threadSupport } from './threads/spawn.js';
import { warnOnce } from './warnings.js';

const MAX_DEFAULT_THREADS = 4;
const MAX_THREADS = 64;

export interface WasmEngineOptions extends EngineOptions {
  /** How many threads large work may use, the calling one included. The default is one per processor, up to 4. */
  readonly threads?: number | undefined;
  /** Called every so often during long work, which it can end by throwing. One given to `run` takes its place. */
  readonly checkDeadline?: () => void;
  /** @internal */
  readonly isa?: InstructionSet;
}

/** Compiles regions. It is cheap to make, and need not be disposed. */
export class WasmEngine implements Engine {
  readonly name: string = 'wasm';
  readonly maxRegionBytes: number = MAX_HEAP_BYTES;
  readonly #requestedThreads: number | undefined;
  readonly #ownHeap = new OwnHeap(() => this.#threadCount() > 1, Pool.release);
  readonly #host: Host;

  constructor({ threads, checkDeadline = () => {}, isa = WEBASSEMBLY }: WasmEngineOptions = {}) {
    if (threads !== undefined && !(Number.isInteger(threads) && threads >= 1)) {
      throw invalidArgument(`threads must be a positive integer, got ${threads}`);
    }
    this.#requestedThreads = threads;
    this.#host = {
      isa,
      heap: (wantsThreads, arenaBytes) =>
        this.#ownHeap.forRun(arenaBytes) ?? scratchHeap(wantsThreads && this.#threadCount() > 1),
      threadCount: () => this.#threadCount(),
      checkDeadline,
    };
  }

  supports(node: RegionNode): boolean {
    return supports(node);
  }

  worthCompiling(nodes: readonly RegionNode[]): boolean {
    return worthCompiling(nodes);
  }

  /** Throws RESOURCE_EXHAUSTED if the region cannot fit in a WebAssembly memory, or the host gives none. */
  compile(region: Region): CompiledRegion {
    if (!hasSimd())
      throw new TensorweaveError('UNAVAILABLE', 'WebAssembly with SIMD cannot be compiled here');
    // Reserved first, so that it is there to fall back on when the host has no more memories.
    scratchHeap(false);
    const compiled = new WasmRegion(region, this.#host);
    const { placement } = compiled.sequence;
    this.#ownHeap.expect(
      placement.constants.map(({ constant }) => constant),
      placement.bytes,
    );
    return compiled;
  }

  /** Lets go of the engine's memory now. A region that is run again later gets a new one. */
  dispose(): void {
    this.#ownHeap.drop();
  }

  #threadCount(): number {
    const requested = this.#requestedThreads;
    if (requested === 1) return 1;
    const { processors, obstacle } = threadSupport();
    if (!obstacle)
      return requested ? Math.min(requested, MAX_THREADS) : Math.min(processors, MAX_DEFAULT_THREADS);
    if (requested) warnOnce(`Tensorweave runs on one thread, though more were asked for: ${obstacle}.`);
    return 1;
  }
}

/** The back end that `'wasm'` names. Where WebAssembly cannot be compiled it gives no engine, and warns once. */
export function wasm(options: WasmEngineOptions = {}): WasmEngine | undefined {
  if (hasSimd()) return new WasmEngine(options);
  const reason =
    typeof WebAssembly === 'undefined'
      ? 'there is no WebAssembly here'
      : "WebAssembly SIMD is missing, or the content security policy lacks 'wasm-unsafe-eval'";
  warnOnce(
    `Tensorweave runs on its plain kernels and one thread, which is slower: ${reason}. ` +
      "configure({ backend: 'reference' }) chooses that without this warning.",
  );
  return undefined;
}
