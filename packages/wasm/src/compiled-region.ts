// Compiles a region and runs it: copy in, call each kernel, copy out.

import {
  type CompiledRegion,
  ELEMENT_BYTES,
  type Region,
  type RegionNode,
  type StepListener,
  scheduleRegion,
  type Target,
} from '@tensorweave/compiler';
import {
  formatDims,
  invalidArgument,
  sameDims,
  sizeOf,
  type Tensor,
  TensorweaveError,
} from '@tensorweave/tensor';
import type { InstructionSet } from './assembler/instruction-set.js';
import { launchOf } from './kernels/launch.js';
import { type Binding, bindToHeap, type KernelSequence } from './memory/binding.js';
import { keepFreedMemoryMapped } from './memory/glibc.js';
import { alignedBytes, CACHE_LINE_BYTES, type Heap, MAX_HEAP_BYTES, outOfMemory } from './memory/heap.js';
import { RepeatedInputs } from './memory/repeated-inputs.js';
import { readTensor, writeTensor } from './memory/transfer.js';
import { runAlone } from './threads/chunks.js';
import type { Pool } from './threads/pool.js';

/** Less work than this is done before a worker has woken. */
const MIN_PARALLEL_CYCLES = 400_000;

/** What a region needs from the engine that compiled it. */
export interface Host {
  readonly isa: InstructionSet;
  heap(wantsThreads: boolean, arenaBytes: number): Heap;
  /** Undefined where one thread does the work. */
  wakePool(): Pool | undefined;
  readonly checkDeadline: () => void;
}

export const targetOf = ({ panelWidth, wide }: InstructionSet): Target => ({
  panelWidth,
  alignment: CACHE_LINE_BYTES,
  copyCost: wide ? 12 : 8,
});

export class WasmRegion implements CompiledRegion {
  readonly sequence: KernelSequence;
  readonly #region: Region;
  readonly #host: Host;
  readonly #stepNodes: readonly (readonly RegionNode[])[];
  readonly #wantsThreads: boolean;
  readonly #repeated: RepeatedInputs;
  readonly #largestTransfer: number;
  /** Weak, so that a region that no longer runs does not keep alive a heap that its engine has dropped. */
  #bindings = new WeakMap<Heap, Binding>();

  constructor(region: Region, host: Host) {
    const { isa } = host;
    const { steps, ...schedule } = scheduleRegion(region, targetOf(isa));
    const { constants, bytes: arenaBytes } = schedule.placement;
    const bytes = constants.reduce((sum, { size }) => sum + alignedBytes(size), arenaBytes);
    if (bytes > MAX_HEAP_BYTES) throw outOfMemory(bytes);

    isa.verify?.({ steps, ...schedule });
    const launches = steps.map((step) => launchOf(step, isa));
    this.sequence = { ...schedule, launches };
    this.#region = region;
    this.#host = host;
    this.#stepNodes = steps.map(({ nodes }) => nodes);
    this.#wantsThreads =
      launches.reduce((sum, { tasks, cycles }) => sum + (tasks > 1 ? cycles : 0), 0) >= MIN_PARALLEL_CYCLES;
    this.#repeated = new RepeatedInputs(this.sequence);
    this.#largestTransfer = [...region.inputs, ...region.outputs].reduce(
      (largest, { dims }) => Math.max(largest, sizeOf(dims)),
      0,
    );
  }

  run(inputs: readonly Tensor[], onStep?: StepListener, checkDeadline = this.#host.checkDeadline): Tensor[] {
    this.#checkInputs(inputs);
    const { heap, calls, inputs: sources, outputs: results, fault } = this.#bindingFor(inputs);
    const times: number[] | undefined = onStep && [];
    // The workers wake while the inputs are copied.
    const pool = this.#wantsThreads && heap.shared ? this.#host.wakePool() : undefined;
    try {
      for (let i = 0; i < sources.length; i++) {
        const address = sources[i];
        if (address !== undefined) writeTensor(heap, address, inputs[i], this.#host.isa.copyIntoShared);
      }
      for (const call of calls) {
        const start = times ? performance.now() : 0;
        if (pool) pool.run(heap, call, checkDeadline);
        else runAlone(call, checkDeadline);
        times?.push(performance.now() - start);
      }
    } finally {
      pool?.rest();
    }
    if (fault !== undefined && heap.ints[fault / ELEMENT_BYTES] !== 0)
      throw new TensorweaveError('OUT_OF_RANGE', 'an index is out of range, or an integer divisor is 0');
    keepFreedMemoryMapped(this.#largestTransfer);
    const outputs = results.map((address, i) => readTensor(heap, address, this.#region.outputs[i]));
    // Not sooner: the listener may run regions of its own.
    if (onStep && times) this.#report(times, onStep);
    return outputs;
  }

  #checkInputs(inputs: readonly Tensor[]): void {
    const expected = this.#region.inputs;
    if (inputs.length !== expected.length)
      throw invalidArgument(`the region takes ${expected.length} inputs, got ${inputs.length}`);
    for (let i = 0; i < inputs.length; i++) {
      const { dtype, dims } = expected[i];
      if (inputs[i].dtype === dtype && sameDims(inputs[i].dims, dims)) continue;
      throw invalidArgument(
        `input ${i} of the region must be ${dtype}${formatDims(dims)}, got ${inputs[i].dtype}${formatDims(inputs[i].dims)}`,
      );
    }
  }

  #bindingFor(inputs: readonly Tensor[]): Binding {
    const heap = this.#host.heap(this.#wantsThreads, this.sequence.placement.bytes);
    const hasNewResidents = this.#repeated.observe(inputs);
    const previous = this.#bindings.get(heap);
    if (previous?.layout === heap.layout && !hasNewResidents) return previous;
    // No old binding must be used again, to this heap or another, even if this fails.
    this.#bindings = new WeakMap();
    const binding = bindToHeap(this.sequence, heap, this.#repeated.among(inputs), previous);
    this.#bindings.set(heap, binding);
    return binding;
  }

  #report(times: readonly number[], onStep: StepListener): void {
    for (const [step, milliseconds] of times.entries())
      onStep([...new Set(this.#stepNodes[step])], milliseconds);
    const credited = new Set(this.#stepNodes.flat());
    const free = this.#region.nodes.filter((node) => !credited.has(node));
    if (free.length > 0) onStep(free, 0);
  }
}
