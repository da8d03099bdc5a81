// All that the runtime knows of a back end.
import type { Tensor } from '@tensorweave/tensor';
import type { Region, RegionNode } from './region.js';

/** Says which nodes go into regions. Planning needs no more of a back end. */
export interface Selector {
  /** What a profile shows as the `backend` of its work. */
  readonly name: string;
  /**
   * Whether a node may be part of a region. It is asked only about stateless built-in ops whose shapes are all known.
   * Answer false for anything doubtful or invalid: a plain kernel then gives the answer, or the right error.
   */
  supports(node: RegionNode): boolean;
  /** False for supported nodes with so little work that the plain kernels are faster. */
  worthCompiling(nodes: readonly RegionNode[]): boolean;
  /** The most memory that one region may need, at 4 bytes for each live element. A larger one is split. */
  readonly maxRegionBytes?: number | undefined;
}

/** A back end that works on host tensors, synchronously. Each session, function and eager context has its own. */
export interface Engine extends Selector {
  /** After a `RESOURCE_EXHAUSTED` from here the region is halved. One from `run` sends it to the plain kernels for good. */
  compile(region: Region): CompiledRegion;
  /** Called when the session is disposed, which it need not ever be. */
  dispose?(): void;
}

export interface EngineOptions {
  /** How many threads large work may use, the calling one included. */
  readonly threads?: number | undefined;
}

/** A value of the `backend` option. It gives undefined on a host that cannot run it, and plain kernels then serve. */
export type EngineFactory = (options: EngineOptions) => Engine | undefined;

/** Hears how long one generated kernel took, and which nodes were fused into it. */
export type StepListener = (nodes: readonly RegionNode[], milliseconds: number) => void;

export interface CompiledRegion {
  /**
   * Takes a tensor for each input of the region, and gives a new one for each output. For an index or a divisor that
   * is out of range it throws `OUT_OF_RANGE`, and the plain kernels repeat the run to say which.
   *
   * @param onStep Given while profiling. A region that never calls it is timed as a whole.
   * @param checkDeadline Given if the run has a time limit. Call it now and then; it throws once that has passed.
   */
  run(inputs: readonly Tensor[], onStep?: StepListener, checkDeadline?: () => void): Tensor[];
}
