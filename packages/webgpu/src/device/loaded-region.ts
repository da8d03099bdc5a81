// What the device holds for one region: its pipelines, parameters, constants and bind groups.
import { ELEMENT_BYTES } from '@tensorweave/compiler';
import type { GeneratedRegion } from '../wgsl/generate.js';
import type { Memory } from '../wgsl/shader.js';
import { Usage } from './buffers.js';
import { contentOf } from './elements.js';
import type { Weight, Weights } from './weights.js';

/** Of a uniform binding's offset: the greatest that a device may ask for. */
const PARAMETER_ALIGNMENT = 256;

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
      this.#constants = this.#upload(block, Usage.storage);
    }

    const parameters: number[] = [];
    const offsets = generated.steps.map(({ launches }) =>
      launches.map((launch) => {
        const offset = parameters.length * ELEMENT_BYTES;
        parameters.push(...launch.parameters);
        while ((parameters.length * ELEMENT_BYTES) % PARAMETER_ALIGNMENT !== 0) parameters.push(0);
        return { offset, size: parameters.length * ELEMENT_BYTES - offset };
      }),
    );
    if (parameters.length === 0) return;
    const buffer = this.#upload(Int32Array.from(parameters), Usage.parameters);
    this.#steps = generated.steps.map(({ launches }, step) =>
      launches.map(({ source, memories, groups }, i) => ({
        pipeline: pipelines.get(source) as GPUComputePipeline,
        bindings: [
          { buffer, ...offsets[step][i] },
          ...memories.map((memory) => (memory === 'arena' ? undefined : { buffer: this.bufferOf(memory) })),
        ],
        groups: Math.min(groups, this.device.limits.maxComputeWorkgroupsPerDimension),
      })),
    );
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

  #upload(content: Int32Array<ArrayBuffer>, usage: number): GPUBuffer {
    const buffer = this.device.createBuffer({ size: content.byteLength, usage });
    this.#owned.push(buffer);
    this.device.queue.writeBuffer(buffer, 0, content);
    return buffer;
  }
}
