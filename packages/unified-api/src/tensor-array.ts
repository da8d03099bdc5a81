// A list of tensors that a loop can fill. It is TensorFlow's TensorList, eagerly and in a graph.
import { addShouldUseWarning } from '@tensorweave/should-use';
import {
  checkDType,
  type DType,
  invalidArgument,
  isTensor,
  type ShapeLike,
  type Tensor,
  TensorShape,
  TensorSpec,
} from '@tensorweave/tensor';
import {
  type CompositeKind,
  CompositeType,
  LiteralType,
  TRACE_TYPE,
  type TraceType,
  type TracingContext,
} from '@tensorweave/trace-type';
import { withUserLine } from './call-site.js';
import { convertToTensor, op } from './execute.js';
import { cast } from './ops/elementwise-cast.js';
import { type Composite, DECOMPOSE, type Decomposed } from './structure.js';
import { describe, type TensorLike } from './values.js';

export interface TensorArrayOptions {
  readonly dtype: DType;
  /** How many elements it has. Default: 0. One that is never written reads as zeros. */
  readonly size?: TensorLike | undefined;
  /** Whether a write past the end makes it longer. */
  readonly dynamicSize?: boolean | undefined;
  /** What is known of every element's shape. */
  readonly elementShape?: ShapeLike | undefined;
  /** Whether all elements have the shape of the first one written. Default: true. */
  readonly inferShape?: boolean | undefined;
}

/** What is known of an array while it is traced. It is plain data, so that it can be part of a trace type. */
interface Facts {
  readonly dtype: DType;
  readonly dynamicSize: boolean;
  readonly inferShape: boolean;
  readonly elementDims: TensorShape['dims'];
  /** -1 if unknown. */
  readonly length: number;
}

/** Passed in place of options, to wrap a list that exists. */
class Existing {
  constructor(
    readonly list: Tensor,
    readonly facts: Facts,
  ) {}
}

const KIND: CompositeKind = {
  name: 'TensorArray',
  assemble: ([list, facts]) => wrap(list as Tensor, JSON.parse(facts as string)),
};

const int32 = (value: TensorLike): Tensor => cast(convertToTensor(value, 'int32'), 'int32');

/** A shape as the TensorList ops take it. */
const shapeInput = (dims: TensorShape['dims']): TensorLike => dims?.map((dim) => dim ?? -1) ?? -1;

/**
 * Immutable: `write`, `scatter` and `unstack` give a new array, and dropping their result is reported.
 *
 * @example new TensorArray({ dtype: 'float32', size: 2 }).write(0, x).write(1, y).stack()
 */
export class TensorArray implements Composite {
  /** The variant tensor that holds the list. */
  readonly flow: Tensor;
  readonly #facts: Facts;

  constructor(options: TensorArrayOptions);
  /** @internal */
  constructor(existing: Existing);
  constructor(source: TensorArrayOptions | Existing) {
    const { list, facts } = source instanceof Existing ? source : reserve(source);
    this.flow = list;
    this.#facts = facts;
  }

  get dtype(): DType {
    return this.#facts.dtype;
  }

  /** What is known of every element's shape, from the options and from the writes so far. */
  get elementShape(): TensorShape {
    return new TensorShape(this.#facts.elementDims);
  }

  /** The number of elements, as an int32 scalar. */
  size(): Tensor {
    return op('TensorListLength', [this.flow]);
  }

  read(index: TensorLike): Tensor {
    return this.#get('TensorListGetItem', [int32(index)]);
  }

  /** The elements at `indices`, stacked. */
  gather(indices: TensorLike): Tensor {
    return this.#get('TensorListGather', [int32(indices)]);
  }

  /** All elements, along a new first axis. */
  stack(): Tensor {
    const { dtype, elementDims, length } = this.#facts;
    if (isTensor(this.flow) && !this.elementShape.isFullyDefined && this.size().item() === 0) {
      return op('Reshape', [convertToTensor([], dtype), [0, ...(elementDims ?? []).map((dim) => dim ?? 0)]]);
    }
    return this.#get('TensorListStack', [], { num_elements: length });
  }

  /** All elements, joined along their first axis. */
  concat(): Tensor {
    const { dtype, elementDims } = this.#facts;
    const shape = shapeInput(elementDims?.length ? elementDims.with(0, null) : elementDims);
    return op('TensorListConcatV2', [this.flow, shape, []], { element_dtype: dtype });
  }

  /** An array like this one, with `value` at `index`. */
  write(index: TensorLike, value: TensorLike): TensorArray {
    const item = this.#converted(value);
    const facts = this.#factsWith(item.shape.dims);
    const attrs = { resize_if_index_out_of_bounds: facts.dynamicSize };
    const list = op('TensorListSetItem', [this.flow, int32(index), item], attrs);
    return guarded(list, facts, this.write);
  }

  /** An array like this one, with each row of `value` at the index that `indices` gives for it. */
  scatter(indices: TensorLike, value: TensorLike): TensorArray {
    const rows = this.#converted(value);
    const facts = this.#factsWith(rows.shape.dims?.slice(1) ?? null);
    const list = op('TensorListScatterIntoExistingList', [this.flow, rows, int32(indices)]);
    // An index past the end makes the list longer.
    return guarded(list, { ...facts, length: -1 }, this.scatter);
  }

  /** An array whose elements are the rows of `value`. */
  unstack(value: TensorLike): TensorArray {
    const rows = this.#converted(value);
    const facts = this.#factsWith(rows.shape.dims?.slice(1) ?? null);
    const list = op('TensorListFromTensor', [rows, shapeInput(facts.elementDims)]);
    const length = facts.dynamicSize ? -1 : (rows.shape.dim(0) ?? -1);
    return guarded(list, { ...facts, length }, this.unstack);
  }

  toString(): string {
    return `TensorArray of ${new TensorSpec(this.elementShape, this.dtype)}`;
  }

  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return this.toString();
  }

  [DECOMPOSE](): Decomposed {
    const facts = this.#facts;
    return {
      label: `TensorArray<${facts.dtype}>`,
      parts: [this.flow],
      rebuild: ([list], rival) =>
        wrap(list as Tensor, rival ? either(facts, (rival as TensorArray).#facts) : facts),
    };
  }

  [TRACE_TYPE](context: TracingContext): TraceType {
    return new CompositeType(KIND, [context.typeOf(this.flow), new LiteralType(JSON.stringify(this.#facts))]);
  }

  #get(type: string, operands: readonly Tensor[], attrs?: { num_elements: number }): Tensor {
    const { dtype, elementDims } = this.#facts;
    return op(type, [this.flow, ...operands, shapeInput(elementDims)], { element_dtype: dtype, ...attrs });
  }

  #converted(given: TensorLike): Tensor {
    const value = convertToTensor(given, this.dtype);
    if (value.dtype === this.dtype) return value;
    throw withUserLine(invalidArgument(`the TensorArray holds ${this.dtype}, got ${describe(value)}`));
  }

  #factsWith(dims: TensorShape['dims']): Facts {
    const { elementShape } = this;
    if (!elementShape.isCompatibleWith(dims)) {
      const got = new TensorShape(dims);
      throw withUserLine(
        invalidArgument(`the TensorArray's elements have shape ${elementShape}, got ${got}`),
      );
    }
    return this.#facts.inferShape
      ? { ...this.#facts, elementDims: elementShape.merge(dims).dims }
      : this.#facts;
  }
}

function reserve(options: TensorArrayOptions): Existing {
  const dtype = checkDType(options?.dtype);
  const { size = 0, dynamicSize = false, elementShape = null, inferShape = true } = options;
  const elementDims = TensorShape.from(elementShape).dims;
  const list = op('TensorListReserve', [shapeInput(elementDims), int32(size)], { element_dtype: dtype });
  const length = typeof size === 'number' && !dynamicSize ? size : -1;
  return new Existing(list, { dtype, dynamicSize, inferShape, elementDims, length });
}

function wrap(list: Tensor, facts: Facts): TensorArray {
  return new TensorArray(new Existing(list, facts));
}

function guarded(list: Tensor, facts: Facts, createdBy: (...args: never[]) => unknown): TensorArray {
  return addShouldUseWarning(wrap(list, facts), { createdBy });
}

/** What holds for an array that is one of two. One with no element shape has had no writes to say otherwise. */
function either(a: Facts, b: Facts): Facts {
  const elementDims =
    a.elementDims && b.elementDims
      ? new TensorShape(a.elementDims).relax(b.elementDims).dims
      : a.inferShape && b.inferShape
        ? (a.elementDims ?? b.elementDims)
        : null;
  return { ...a, elementDims, length: a.length === b.length ? a.length : -1 };
}
