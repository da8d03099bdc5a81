// What the device holds for one region: its pipelines, parameters, constants and bind groups.
import { ELEMENT_BYTES } from '@tensorweave/compiler';
import type { GeneratedRegion } from '../wgsl/generate.js';
import { type Launch, type Memory, parameterBytes } from '../wgsl/shader.js';
import { Usage } from './buffers.js';
import { contentOf } from './elements.js';
import type { Weight, Weights } from './weights.js';

interface Dispatch {
  readonly pipeline: GPUComputePipeline;
  /** The parameters, and then the memories. Undefined stands for the arena. */
  readonly bindings: readonly (GPUBufferBinding | undefined)[];
  readonly groups: number;
  bindGroup?: GPUBindGroup;
}

/** It does not refer to its `GeneratedRegion`, which is collected with its plan. */
export class LoadedRegion {
  readonly #owned: GPUBuffer[] = [];
  readonly #weights: Weight[] = [];
  readonly #memories = new WeakMap<object, GPUBuffer>();
  #constants: GPUBuffer | undefined;
  #steps: Dispatch[][] = [];
  #boundArena: GPUBuffer | undefined;

  constructor(
    private readonly device: GPUDevice,
    readonly arenaBytes: number,
  ) {}

  /** If this throws, `dispose` frees what it had made. */
  load(
    generated: GeneratedRegion,
    pipelines: ReadonlyMap<string, GPUComputePipeline>,
    weights: Weights,
  ): void {
    for (const constant of generated.weights) {
      const weight = weights.acquire(constant);
      this.#weights.push(weight);
      this.#memories.set(constant, weight.buffer);
    }
    if (generated.constantsSize > 0) {
      const block = new Int32Array(generated.constantsSize);
      for (const [constant, offset] of generated.constants) {
        const { buffer, byteOffset, length } = contentOf(constant);
        block.set(new Int32Array(buffer, byteOffset, length), offset);
      }
      this.#constants = this.#create(block.byteLength, Usage.storage);
      this.device.queue.writeBuffer(this.#constants, 0, block);
    }

    if (generated.parametersSize === 0) return;
    const parameters = new Int32Array(generated.parametersSize);
    const buffer = this.#create(parameters.byteLength, Usage.parameters);
    let end = 0;
    const dispatchOf = (launch: Launch): Dispatch => {
      const own = { buffer, offset: end, size: parameterBytes(launch) };
      parameters.set(launch.parameters, end / ELEMENT_BYTES);
      end += own.size;
      const memories = launch.memories.map((memory) =>
        memory === 'arena' ? undefined : { buffer: this.bufferOf(memory) },
      );
      const pipeline = pipelines.get(launch.source) as GPUComputePipeline;
      return { pipeline, bindings: [own, ...memories], groups: launch.groups };
    };
    this.#steps = generated.steps.map(({ launches }) => launches.map(dispatchOf));
    this.device.queue.writeBuffer(buffer, 0, parameters);
  }

  bind(arena: GPUBuffer): void {
    if (arena === this.#boundArena) return;
    for (const dispatch of this.#steps.flat())
      dispatch.bindGroup = this.device.createBindGroup({
        layout: dispatch.pipeline.getBindGroupLayout(0),
        entries: dispatch.bindings.map((resource = { buffer: arena }, binding) => ({ binding, resource })),
      });
    this.#boundArena = arena;
  }

  /** The arena is the one last bound. */
  bufferOf(memory: Memory): GPUBuffer {
    if (memory === 'arena') return this.#boundArena as GPUBuffer;
    return (memory === 'constants' ? this.#constants : this.#memories.get(memory)) as GPUBuffer;
  }

  /** Adds the steps from `first` up to `end` to a pass, and ends it. */
  encode(pass: GPUComputePassEncoder, first = 0, end = this.#steps.length): void {
    for (let step = first; step < end; step++) {
      for (const { pipeline, bindGroup, groups } of this.#steps[step]) {
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, bindGroup as GPUBindGroup);
        pass.dispatchWorkgroups(groups);
      }
    }
    pass.end();
  }

  dispose(): void {
    for (const buffer of this.#owned) buffer.destroy();
    for (const weight of this.#weights) weight.release();
  }

  #create(size: number, usage: number): GPUBuffer {
    const buffer = this.device.createBuffer({ size, usage });
    this.#owned.push(buffer);
    return buffer;
  }
}
