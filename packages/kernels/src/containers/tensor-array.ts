// TF1's mutable array of tensors, in which each element is written once.
import {
  checkTensorSize,
  type DType,
  invalidArgument,
  type Tensor,
  type TensorShape,
} from '@tensorweave/tensor';
import type { ElementwiseKernel } from '../support/elementwise.js';
import { requireDims } from '../support/operands.js';
import { zeros } from '../support/results.js';

export interface TensorArrayOptions {
  readonly dtype: DType;
  readonly element_shape: TensorShape;
  readonly dynamic_size: boolean;
  readonly clear_after_read: boolean;
  readonly identical_element_shapes: boolean;
}

interface Element {
  /** Known once the element is written, and in a gradient array from the start. */
  dims?: readonly number[] | undefined;
  value?: Tensor | undefined;
  wasRead?: boolean;
}

export class TensorArrayResource {
  readonly dtype: DType;
  private elementShape: TensorShape;
  private canGrow: boolean;
  private hasSums = false;
  private readonly elements = new Map<number, Element>();
  private readonly gradients = new Map<string, TensorArrayResource>();
  isClosed = false;

  constructor(
    public size: number,
    private readonly options: TensorArrayOptions,
    /** Only a gradient array has this, to sum what is written to one element. */
    private readonly add?: ElementwiseKernel,
  ) {
    checkTensorSize('variant', size);
    this.dtype = options.dtype;
    this.elementShape = options.element_shape;
    this.canGrow = options.dynamic_size;
  }

  /** Adds to what is known about the shape of every element. */
  narrowShape(shape: TensorShape): void {
    this.elementShape = this.elementShape.merge(shape);
  }

  /** Lengthens the array if it is dynamic. */
  reserve(size: number): void {
    if (!this.canGrow || size <= this.size) return;
    checkTensorSize('variant', size);
    this.size = size;
  }

  write(index: number, value: Tensor): void {
    this.reserve(index + 1);
    const element = this.elementAt(index);
    if (!this.elementShape.isCompatibleWith(value.shape)) {
      throw invalidArgument(`the array's elements must have shape ${this.elementShape}, got ${value.shape}`);
    }
    if (element.wasRead) throw invalidArgument(`element ${index} cannot be written after it was read`);
    if (element.dims) {
      if (!this.add) throw invalidArgument(`element ${index} has already been written`);
      requireDims(value, element.dims, `the gradient of element ${index}`);
      this.hasSums ||= element.value !== undefined;
    }
    if (this.options.identical_element_shapes) this.elementShape = value.shape;
    element.dims = value.dims;
    element.value = element.value && this.add ? this.add([element.value, value]) : value;
  }

  /** An element that was never written is zeros, if its shape is known. */
  read(index: number): Tensor {
    const element = this.elementAt(index);
    const { clear_after_read } = this.options;
    if (element.wasRead && clear_after_read) {
      throw invalidArgument(`element ${index} has already been read, and clear_after_read is set`);
    }
    const dims = element.dims ?? this.elementShape.knownDims;
    if (!dims) {
      throw invalidArgument(
        `element ${index} was never written, and its shape is only known as ${this.elementShape}`,
      );
    }
    const value = element.value ?? zeros(this.dtype, dims);
    element.wasRead = true;
    if (clear_after_read) element.value = undefined;
    return value;
  }

  /** The array that collects this one's gradients for one `source`, the name of a call of `gradients`. */
  gradient(source: string, add: ElementwiseKernel): TensorArrayResource {
    if (this.hasSums) throw invalidArgument('an array in which several writes were summed has no gradient');
    this.canGrow = false;
    let gradient = this.gradients.get(source);
    if (!gradient) {
      const options = {
        ...this.options,
        element_shape: this.elementShape,
        dynamic_size: false,
        clear_after_read: true,
      };
      gradient = new TensorArrayResource(this.size, options, add);
      for (const [index, { dims }] of this.elements) gradient.elements.set(index, { dims });
      this.gradients.set(source, gradient);
    }
    return gradient;
  }

  close(): void {
    this.isClosed = true;
    this.elements.clear();
  }

  private elementAt(index: number): Element {
    if (index < 0 || index >= this.size) {
      throw invalidArgument(`index ${index} is out of range for an array of ${this.size} elements`);
    }
    const element = this.elements.get(index) ?? {};
    this.elements.set(index, element);
    return element;
  }
}
