// A symbolic tensor: one output of an operation.
import { createHandleData, type HandleData, type HandleDataLike } from '@tensorweave/handle-data';
import type { TensorFacts } from '@tensorweave/shape-registry';
import {
  baseDType,
  checkDType,
  errorAt,
  type GraphDType,
  invalidArgument,
  type ShapeLike,
  type Tensor,
  TensorShape,
  TensorSpec,
} from '@tensorweave/tensor';
import type { BareGraph } from './bare-graph.js';
import { OUTPUT_HANDLE_DATA, OUTPUT_SHAPES } from './declared.js';
import { type ReplaceOptions, replaceAllUses } from './edit/replace.js';
import type { Operation } from './operation.js';

const GRAPH_TENSOR_TAG = Symbol.for('tensorweave.graphTensor');

/** One output of an operation. It has a dtype and a shape, but no value until the graph runs. */
export class GraphTensor {
  // Behind getters, so that assigning to them throws. They are not `#private`, so that deep equality sees them.
  private readonly _op: Operation;
  private readonly _index: number;
  private readonly _dtype: GraphDType;
  /** @internal What `setShape`, `setHandleData` or a file declared, as opposed to what is inferred. */
  declared: Partial<TensorFacts> | undefined = undefined;
  /** The ops that read this tensor. Most tensors have one, which needs no set. */
  #readers: Operation | Set<Operation> | undefined;

  /** @internal */
  constructor(op: Operation, index: number, dtype: GraphDType) {
    this._op = op;
    this._index = index;
    this._dtype = dtype;
  }

  get op(): Operation {
    return this._op;
  }

  get index(): number {
    return this._index;
  }

  get dtype(): GraphDType {
    return this._dtype;
  }

  get graph(): BareGraph {
    return this.op.graph;
  }

  /** Such as `dense/MatMul:0`. */
  get name(): string {
    return `${this.op.name}:${this.index}`;
  }

  /** Inferred on first request, together with the handle data. Throws if this op or an ancestor is invalid. */
  get shape(): TensorShape {
    return this.facts.shape;
  }

  /** What a resource or variant points at; undefined if nothing is known. */
  get handleData(): HandleData | undefined {
    const { handleData } = this.facts;
    return handleData?.isSet ? handleData : undefined;
  }

  /** The ops that take this tensor as an input, each once. */
  get consumers(): Operation[] {
    return [...this.original.readers];
  }

  /** @internal The tensor that the op holds, of which this one may be a clone. */
  get original(): GraphTensor {
    return this.op.tensors[this.index];
  }

  /** @internal */
  get readers(): Iterable<Operation> {
    return this.#readers instanceof Set ? this.#readers : this.#readers ? [this.#readers] : [];
  }

  /** @internal */
  addReader(op: Operation): void {
    if (this.#readers instanceof Set) this.#readers.add(op);
    else if (this.#readers !== op) this.#readers = this.#readers ? new Set([this.#readers, op]) : op;
  }

  /** @internal */
  removeReader(op: Operation): void {
    if (this.#readers instanceof Set) this.#readers.delete(op);
    else if (this.#readers === op) this.#readers = undefined;
  }

  /**
   * Makes every op that reads this tensor read `other`, and in a function's body, makes the function return it.
   * A dtype that a reader does not take, or a cycle, is refused, and nothing changes.
   *
   * @example x.replaceAllUsesWith(relu, { except: [relu.op] })
   */
  replaceAllUsesWith(other: GraphTensor, options?: ReplaceOptions): void {
    replaceAllUses(this, other, options);
  }

  private get facts(): TensorFacts {
    return this.graph.inference.factsOf(this.op)[this.index];
  }

  /** Adds to what is known of the shape. A shape that conflicts with it is refused, and nothing changes. */
  setShape(shape: ShapeLike): void {
    const known = this.shape;
    const { original } = this;
    let declared: TensorShape;
    try {
      this.graph.checkEditable();
      known.merge(shape);
      declared = TensorShape.from(shape).merge(original.declared?.shape ?? null);
    } catch (cause) {
      throw errorAt(`cannot set the shape of "${this.name}"`, cause);
    }
    original.declared = { ...original.declared, shape: declared };
    this.op.forgetEncoded(OUTPUT_SHAPES);
    this.graph.inference.refine(this, known.merge(declared));
    this.graph.recordEdit();
  }

  /**
   * Says what the handle points at, as data or as its bytes. Inference never overwrites it; `undefined` withdraws it.
   * A `BareGraph` that nothing was imported into has no protobuf, and takes only data.
   */
  setHandleData(handleData: HandleDataLike | Uint8Array | undefined): void {
    this.graph.checkEditable();
    const checked =
      handleData instanceof Uint8Array
        ? this.decodeHandleData(handleData)
        : handleData && createHandleData(handleData);
    this.original.declared = { ...this.original.declared, handleData: checked };
    this.op.forgetEncoded(OUTPUT_HANDLE_DATA);
    this.graph.inference.forget(this.op);
    this.graph.recordEdit();
  }

  private decodeHandleData(bytes: Uint8Array): HandleData {
    const { protobuf, decodeHandleData = protobuf?.decodeHandleData } = this.graph.plugins;
    if (decodeHandleData) return decodeHandleData(bytes);
    throw invalidArgument(
      `cannot set the handle data of "${this.name}" from bytes, since a BareGraph has no protobuf: pass decodeHandleData(bytes)`,
    );
  }

  /** Another object for the same output, made after its shape and handle data are computed. */
  clone(): GraphTensor {
    this.graph.inference.factsOf(this.op);
    return new GraphTensor(this.op, this.index, this.dtype);
  }

  /** The number of axes. Like `dims` and `size`, it throws if it is unknown, where `shape` gives `null`. */
  get rank(): number {
    return this.shape.rank ?? this.refuseUnknown('rank');
  }

  get dims(): readonly number[] {
    return this.shape.knownDims ?? this.refuseUnknown('dims');
  }

  get size(): number {
    return this.shape.size ?? this.refuseUnknown('size');
  }

  /** Throws, as do `array`, `item` and `bytes`. They exist for code that is written for values and then traced. */
  data(): never {
    return this.refuseRead('data');
  }

  array(): never {
    return this.refuseRead('array');
  }

  item(): never {
    return this.refuseRead('item');
  }

  bytes(): never {
    return this.refuseRead('bytes');
  }

  private refuseRead(method: string): never {
    throw invalidArgument(
      `cannot read the value of graph tensor "${this.name}" with ${method}(): it has none while a function is traced ` +
        'or a graph is built. Return it and read the result, branch on it with cond(), or debug with runFunctionsEagerly(true)',
    );
  }

  private refuseUnknown(property: string): never {
    throw invalidArgument(
      `cannot tell the ${property} of graph tensor "${this.name}", of shape ${this.shape}, until the graph runs: ` +
        'shape(x) gives the dims as a tensor',
    );
  }

  /** As an argument of a traced function, a graph tensor has the type of its spec. */
  [Symbol.for('tensorweave.traceType')](context: { addLeaf(value: unknown): void }): TensorSpec {
    context.addLeaf(this);
    return new TensorSpec(this.shape, checkDType(baseDType(this.dtype)));
  }

  /** Chains ops: `x.pipe(matMul, w).pipe(relu)` is `relu(matMul(x, w))`. */
  pipe<Args extends unknown[], Result>(fn: (x: this, ...args: Args) => Result, ...args: Args): Result {
    return fn(this, ...args);
  }

  /** The name and dtype, and the shape if it has been computed: printing runs no shape function. */
  toString(): string {
    const shape = this.op.inferred?.[this.index].shape;
    return `GraphTensor "${this.name}" ${this.dtype}${shape ? ` ${shape}` : ''}`;
  }

  /** Refuses `x + 1` and `x < 1`, which would silently work on text. */
  [Symbol.toPrimitive](hint: string): string {
    if (hint === 'string') return this.toString();
    throw invalidArgument(
      `graph tensor "${this.name}" cannot be used as a number, and has no value until the graph runs: call an op such as add(a, b) or less(a, b)`,
    );
  }

  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return this.toString();
  }

  get [GRAPH_TENSOR_TAG](): true {
    return true;
  }
}

/** Like `instanceof GraphTensor`, and true also for one from another copy of this package. */
export function isGraphTensor(value: unknown): value is GraphTensor {
  return (
    value instanceof GraphTensor || (typeof value === 'object' && value !== null && GRAPH_TENSOR_TAG in value)
  );
}

export function checkGraphTensor(value: unknown): GraphTensor {
  if (isGraphTensor(value)) return value;
  throw invalidArgument(`expected a graph tensor, got ${String(value)}`);
}

/**
 * A tensor's value, if it follows from constants and known shapes alone. By itself this package works out
 * constants and the integer arithmetic of shapes; the graph's `evaluator` folds any other stateless op.
 */
export function tryEvaluateConstant(tensor: GraphTensor): Tensor | undefined {
  const { inference } = checkGraphTensor(tensor).graph;
  inference.factsOf(tensor.op);
  return inference.values.of(tensor).value;
}
