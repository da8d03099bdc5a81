// Compiles a region and runs it: copy in, call each kernel, copy out.
import { formatDims, invalidArgument, sameDims, type Tensor } from '@tensorweave/tensor';
import { findUses } from './ir/step.js';
import type { TensorBuffer } from './ir/view.js';
import { launchOf } from './kernels/launch.js';
import { alignedBytes, type Heap, MAX_HEAP_BYTES, outOfMemory } from './memory/heap.js';
import { type Call, type Executable, type Link, link } from './memory/link.js';
import { RepeatedInputs } from './memory/repeated-inputs.js';
import type { Contents } from './memory/residents.js';
import { readTensor, writeTensor } from './memory/transfer.js';
import { optimize } from './optimize.js';
import { placeBuffers } from './passes/place-buffers.js';
import type { CompiledRegion, Region, RegionNode, StepListener } from './region.js';
import { Pool, runAlone } from './threads/pool.js';

/** Less work than this is done before a worker has woken. */
const MIN_PARALLEL_CYCLES = 400_000;

/** What a region needs from the engine that compiled it. */
export interface Host {
  heap(wantsThreads: boolean): Heap;
  threadCount(): number;
  readonly checkDeadline: () => void;
}

const isConstant = (buffer: TensorBuffer): buffer is TensorBuffer & Contents => buffer.constant !== undefined;

export class WasmRegion implements CompiledRegion {
  readonly executable: Executable;
  readonly #region: Region;
  readonly #host: Host;
  readonly #stepNodes: readonly (readonly RegionNode[])[];
  readonly #wantsThreads: boolean;
  readonly #repeated: RepeatedInputs;
  #link: Link | undefined;

  constructor(region: Region, host: Host) {
    const program = optimize(region);
    const placement = placeBuffers(program);
    const constants = [...findUses(program).keys()].filter(isConstant);
    const bytes = constants.reduce((sum, { size }) => sum + alignedBytes(size), placement.bytes);
    if (bytes > MAX_HEAP_BYTES) throw outOfMemory(bytes);

    const launches = program.steps.map(launchOf);
    this.executable = { inputs: program.inputs, outputs: program.outputs, launches, constants, placement };
    this.#region = region;
    this.#host = host;
    this.#stepNodes = program.steps.map(({ nodes }) => nodes);
    this.#wantsThreads =
      launches.reduce((sum, { tasks, cycles }) => sum + (tasks > 1 ? cycles : 0), 0) >= MIN_PARALLEL_CYCLES;
    this.#repeated = new RepeatedInputs(this.executable);
  }

  run(inputs: readonly Tensor[], onStep?: StepListener): Tensor[] {
    this.#checkInputs(inputs);
    const { heap, calls, inputs: sources, outputs: results } = this.#linkFor(inputs);
    for (let i = 0; i < sources.length; i++) {
      const address = sources[i];
      if (address !== undefined) writeTensor(heap, address, inputs[i]);
    }
    const times = onStep && [];
    this.#runCalls(heap, calls, times);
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

  #linkFor(inputs: readonly Tensor[]): Link {
    const heap = this.#host.heap(this.#wantsThreads);
    const hasNewResidents = this.#repeated.observe(inputs);
    const previous = this.#link;
    if (previous?.heap === heap && previous.layout === heap.layout && !hasNewResidents) return previous;
    // If linking fails, the old link must not be used again.
    this.#link = undefined;
    this.#link = link(this.executable, heap, this.#repeated.among(inputs), previous);
    return this.#link;
  }

  #runCalls(heap: Heap, calls: readonly Call[], times: number[] | undefined): void {
    const helpers = this.#wantsThreads && heap.shared ? this.#host.threadCount() - 1 : 0;
    const pool = helpers > 0 ? Pool.wake(helpers) : undefined;
    try {
      for (const call of calls) {
        const start = times ? performance.now() : 0;
        if (pool) pool.run(heap, call, this.#host.checkDeadline);
        else runAlone(call, this.#host.checkDeadline);
        times?.push(performance.now() - start);
      }
    } finally {
      pool?.rest();
    }
  }

  #report(times: readonly number[], onStep: StepListener): void {
    for (const [step, milliseconds] of times.entries())
      onStep([...new Set(this.#stepNodes[step])], milliseconds);
    const credited = new Set(this.#stepNodes.flat());
    const free = this.#region.nodes.filter((node) => !credited.has(node));
    if (free.length > 0) onStep(free, 0);
  }
}
