// The owner of compiled regions: it decides which memory they run in, and on how many threads.

import type { CompiledRegion, Engine, EngineOptions, Region, RegionNode } from '@tensorweave/compiler';
import { invalidArgument, TensorweaveError } from '@tensorweave/tensor';
import { hasSimd } from './assembler/features.js';
import type { InstructionSet } from './assembler/instruction-set.js';
import { WEBASSEMBLY } from './assembler/webassembly.js';
import { type Host, WasmRegion } from './compiled-region.js';
import { type Heap, MAX_HEAP_BYTES } from './memory/heap.js';
import { scratchHeap } from './memory/heap-supply.js';
import { OwnHeap } from './memory/own-heap.js';
import { supports, worthCompiling } from './support.js';
import type { Pool } from './threads/pool.js';
import { warnOnce } from './warnings.js';

export interface WasmEngineOptions extends EngineOptions {
  /** How many threads large work may use, the calling one included. The default is one per processor, up to 4. */
  readonly threads?: number | undefined;
  /** Called every so often during long work, which it can end by throwing. One given to `run` takes its place. */
  readonly checkDeadline?: () => void;
  /** @internal */
  readonly isa?: InstructionSet;
  /** @internal */
  readonly threading?: Threading;
}

/** @internal What an engine needs to run on several threads. */
export interface Threading {
  count(requested: number | undefined): number;
  wake(helpers: number): Pool;
  release(heap: Heap): void;
}

/** An engine that runs on one thread, unless it is given the code of the pool. */
export class BareEngine implements Engine {
  readonly name: string = 'wasm';
  readonly maxRegionBytes: number = MAX_HEAP_BYTES;
  readonly #ownHeap: OwnHeap;
  readonly #host: Host;

  constructor(options: WasmEngineOptions = {}) {
    const { threads, checkDeadline = () => {}, isa = WEBASSEMBLY, threading } = options;
    if (threads !== undefined && !(Number.isInteger(threads) && threads >= 1)) {
      throw invalidArgument(`threads must be a positive integer, got ${threads}`);
    }
    const helpers = (): number => (threading?.count(threads) ?? 1) - 1;
    this.#ownHeap = new OwnHeap(
      () => helpers() > 0,
      (heap) => threading?.release(heap),
    );
    this.#host = {
      isa,
      heap: (wantsThreads, arenaBytes) =>
        this.#ownHeap.forRun(arenaBytes) ?? scratchHeap(wantsThreads && helpers() > 0),
      wakePool: () => (helpers() > 0 ? threading?.wake(helpers()) : undefined),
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
}

/** @internal For a program that will never have several threads, and so need not fetch their code. */
export const wasmOnOneThread = (options: WasmEngineOptions): BareEngine | undefined =>
  canCompileOrWarn() ? new BareEngine(options) : undefined;

export function canCompileOrWarn(): boolean {
  if (hasSimd()) return true;
  const reason =
    typeof WebAssembly === 'undefined'
      ? 'there is no WebAssembly here'
      : "WebAssembly SIMD is missing, or the content security policy lacks 'wasm-unsafe-eval'";
  warnOnce(
    `Tensorweave runs on its plain kernels and one thread, which is slower: ${reason}. ` +
      "configure({ backend: 'reference' }) chooses that without this warning.",
  );
  return false;
}
