// Large constants on the device. Tensors are immutable, so the plans for all shapes share one copy of each.
import { type ConstantBuffer, ELEMENT_BYTES } from '@tensorweave/compiler';
import type { Storage } from '@tensorweave/tensor';
import { Usage } from './buffers.js';
import { contentOf } from './elements.js';

export interface Weight {
  readonly buffer: GPUBuffer;
  release(): void;
}

interface Copy extends Weight {
  readonly form: string;
  readonly scale: Float32Array | undefined;
  users: number;
}

const isSameScale = (a: Float32Array | undefined, b: Float32Array | undefined): boolean =>
  a && b ? a.every((factor, i) => Object.is(factor, b[i])) : a === b;

export class Weights {
  readonly #copies = new WeakMap<Storage, Set<Copy>>();

  constructor(private readonly device: GPUDevice) {}

  acquire(weight: ConstantBuffer): Weight {
    const { constant, packing, size } = weight;
    const copies = this.#copies.get(constant.values) ?? new Set();
    this.#copies.set(constant.values, copies);
    const form = packing ? JSON.stringify(packing.source) : constant.dtype;
    let copy = [...copies].find((other) => other.form === form && isSameScale(other.scale, packing?.scale));
    if (!copy) {
      const content = contentOf(weight);
      const buffer = this.device.createBuffer({ size: size * ELEMENT_BYTES, usage: Usage.storage });
      this.device.queue.writeBuffer(buffer, 0, content);
      copy = newCopy(buffer, form, packing?.scale, copies);
      copies.add(copy);
    }
    copy.users++;
    return copy;
  }
}

/** A function of its own, so that the closure does not keep the tensor alive. */
function newCopy(buffer: GPUBuffer, form: string, scale: Float32Array | undefined, copies: Set<Copy>): Copy {
  return {
    buffer,
    form,
    scale,
    users: 0,
    release() {
      if (--this.users > 0) return;
      copies.delete(this);
      buffer.destroy();
    },
  };
}
