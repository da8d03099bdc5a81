// Resource variables: state that lasts from one call to the next.
import { type Graph, type GraphTensor, isGraphTensor, type Operation } from '@tensorweave/graph-core';
import { createHandleData, type HandleData } from '@tensorweave/handle-data';
import { handleTo, VariableResource, variableOf } from '@tensorweave/kernels';
import type { AttrsLike } from '@tensorweave/op-defs';
import {
  type DType,
  invalidArgument,
  type Nested,
  type Scalar,
  type ShapeLike,
  type Tensor,
  TensorShape,
  TensorSpec,
  type TensorValue,
  type TypedArray,
  tensor,
} from '@tensorweave/tensor';
import { TRACE_TYPE, type TraceType, type TracingContext } from '@tensorweave/trace-type';
import { withUserLine } from './call-site.js';
import { currentContext, handBuiltContext, initScope } from './context/current.js';
import { evaluateInTrace } from './context/evaluate.js';
import { GraphContext } from './context/graph-context.js';
import { foreignTensorError } from './context/graph-functions.js';
import { scope, within } from './context/scope.js';
import { convertToTensor, op, ownDType } from './execute.js';
import { handleDataOf } from './handle-data.js';
import {
  asTensor,
  checkOptions,
  describe,
  dtypeOf,
  isTensorHandle,
  type TensorHandle,
  type TensorLike,
  TO_TENSOR,
} from './values.js';

export interface VariableOptions {
  readonly name?: string | undefined;
  /** The dtype that plain data takes. */
  readonly dtype?: DType | undefined;
  /** Default: the initial value's. Unknown dims let later values differ in them. */
  readonly shape?: ShapeLike | undefined;
  /** Whether tapes and optimizers take it up unasked. Default: true. */
  readonly trainable?: boolean | undefined;
  /** Default: that of the enclosing `device` scope. */
  readonly device?: string | undefined;
}

/** A resource tensor that says what its variable holds. */
export type VariableHandle = Tensor & { readonly handleData: HandleData };

/** Passed in place of an initial value, to wrap a variable that exists. */
class Existing {
  constructor(
    readonly handle: TensorHandle,
    readonly initializer?: Operation,
  ) {}
}

const byHandle = new WeakMap<TensorHandle, Variable>();
/** For each variable that stands for an argument of a function being traced: how to get that argument. */
const standIns = new WeakMap<Variable, { readonly name: string; argument(): Variable | undefined }>();
const byGraph = new WeakMap<Graph, Variable[]>();

/**
 * A tensor that can be replaced. Wherever an op takes a tensor it takes a variable, and reads it at that point.
 *
 * @example const w = new Variable(zeros([2, 2]), { name: 'w' }); w.assignAdd(ones([2, 2]));
 */
export class Variable {
  readonly name: string;
  /** Where graphs and traces place its reads and writes; empty if nowhere in particular. */
  readonly device: string;
  readonly handle: VariableHandle;
  /** The dtype and shape of its values. */
  readonly spec: TensorSpec;
  /** For a variable made in a hand-built graph: the op that a session must run before it is read. */
  readonly initializer: Operation | undefined;
  /** What all wrappers of one variable share. */
  readonly #identity: object;
  readonly #attrs: AttrsLike;
  #trainable: boolean;

  /** Inside a traced function, the variable is made outside the graph, with the value that is worked out then. */
  constructor(initialValue: TensorLike | (() => TensorLike), options?: VariableOptions);
  /** @internal */
  constructor(existing: Existing, options?: VariableOptions);
  constructor(source: TensorLike | (() => TensorLike) | Existing, options: VariableOptions = {}) {
    checkOptions(options, 'a Variable', ['name', 'dtype', 'shape', 'trainable', 'device']);
    const { trainable = true, device = scope.device } = options;
    const { handle, initializer } =
      source instanceof Existing ? source : within({ device }, () => create(source, options));
    const resource = isGraphTensor(handle) ? undefined : variableOf(handle);
    const held = resource ?? handleDataOf(handle)?.shapeAndType[0];
    const dtype = (held?.dtype as DType | undefined) ?? options.dtype;
    if (!dtype)
      throw invalidArgument('the handle has no handle data, so the dtype of its variable must be given');
    const declared = TensorShape.from(options.shape === undefined ? (held?.shape ?? null) : options.shape);

    this.name = options.name ?? resource?.name ?? (isGraphTensor(handle) ? handle.op.name : '');
    this.#trainable = Boolean(trainable);
    this.device = device;
    this.spec = new TensorSpec(declared, dtype);
    this.handle = withHandleData(handle, this.spec);
    this.initializer = initializer;
    this.#identity = resource ?? (handle as GraphTensor).op;
    this.#attrs = { dtype };
    byHandle.set(handle, this);
    if (initializer) variablesOf(initializer.graph).push(this);
  }

  /** Wraps a variable that exists, such as one of a loaded model, or a `VarHandleOp` of a graph. */
  static fromHandle(handle: TensorHandle, options: VariableOptions = {}): Variable {
    if (!isTensorHandle(handle) || handle.dtype !== 'resource') {
      throw invalidArgument(`expected the resource tensor of a variable, got ${describe(handle)}`);
    }
    const device = options.device ?? (isGraphTensor(handle) ? handle.op.device : '');
    return new Variable(new Existing(handle), { ...options, device });
  }

  /** The variable whose `handle` this is, if any. */
  static ofHandle(handle: TensorHandle): Variable | undefined {
    return byHandle.get(handle);
  }

  /** @internal Wraps the parameter by which a traced function takes a variable, which `argument` gives during the trace. */
  static standIn(
    parameter: TensorHandle,
    like: Variable,
    spec: TensorSpec,
    argument: () => Variable | undefined,
  ): Variable {
    const name = standIns.get(like)?.name ?? like.name;
    const { dtype, shape } = spec;
    const variable = Variable.fromHandle(parameter, { name, trainable: like.#trainable, dtype, shape });
    standIns.set(variable, { name, argument });
    // A name is no part of the trace type, so reading it ties the trace to the caller's variable.
    return Object.defineProperty(variable, 'name', { get: () => argument()?.name ?? name });
  }

  /** Whether tapes and optimizers take it up unasked. After a change, the functions that depended on it are traced again. */
  get trainable(): boolean {
    if (scope.context instanceof GraphContext && !standIns.has(this))
      scope.context.assume(this, this.#trainable);
    return this.#trainable;
  }

  set trainable(value: boolean) {
    this.#trainable = Boolean(value);
  }

  /**
   * The variable itself; or for one that a function being traced was passed, the caller's. Use it to keep state
   * per variable, as an optimizer does: asking for it makes the trace serve only the variables of this call.
   */
  get original(): Variable {
    return standIns.get(this)?.argument()?.original ?? this;
  }

  /** @internal An object that only this variable has, and that has no trace type. */
  get identity(): object {
    return this.#identity;
  }

  get dtype(): DType {
    return this.spec.dtype;
  }

  get shape(): TensorShape {
    return this.spec.shape;
  }

  /** Its value at this point of the program. Later assignments do not change the tensor. */
  read(): Tensor {
    return this.#onDevice(() => op('ReadVariableOp', [this.handle], this.#attrs));
  }

  /** The rows at `indices`, read without the rest. */
  gather(indices: TensorLike): Tensor {
    return this.#onDevice(() => op('ResourceGather', [this.handle, indices], this.#attrs));
  }

  /** Replaces the value. Like the other updates it returns the new one; in a hand-built graph, fetch that to run it. */
  assign(value: TensorLike): Tensor {
    const checked = this.#checked(value);
    const { shape } = this;
    // The op would take any shape, so what a trace does not know is checked when it runs.
    const fitting = checked.shape.isSubtypeOf(shape) ? checked : op('EnsureShape', [checked], { shape });
    return this.#update('AssignVariableOp', [fitting]);
  }

  assignAdd(delta: TensorLike): Tensor {
    return this.#update('AssignAddVariableOp', [this.#checked(delta)]);
  }

  assignSub(delta: TensorLike): Tensor {
    return this.#update('AssignSubVariableOp', [this.#checked(delta)]);
  }

  /** Replaces the rows at `indices`. */
  scatterUpdate(indices: TensorLike, rows: TensorLike): Tensor {
    return this.#scatter('ResourceScatterUpdate', indices, rows);
  }

  /** Adds to the rows at `indices`, once for each time that an index appears. */
  scatterAdd(indices: TensorLike, rows: TensorLike): Tensor {
    return this.#scatter('ResourceScatterAdd', indices, rows);
  }

  /** Short for `read().data()`. */
  data(): TypedArray | string[] {
    return this.read().data();
  }

  /** Short for `read().array()`. */
  array(): Nested<Scalar> {
    return this.read().array();
  }

  /** Short for `read().item()`. */
  item(): Scalar {
    return this.read().item();
  }

  /** Chains ops: `w.pipe(square).pipe(sum)` is `sum(square(w))`. */
  pipe<Args extends unknown[], Result>(fn: (x: this, ...args: Args) => Result, ...args: Args): Result {
    return fn(this, ...args);
  }

  toJSON(): unknown {
    return this.read().toJSON();
  }

  toString(): string {
    const value = this.#identity instanceof VariableResource ? this.#identity.value : undefined;
    return `Variable "${this.name}" ${value ? String(value).replace('Tensor ', '') : this.spec}`;
  }

  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return this.toString();
  }

  /** Refuses `v + 1` and `v < 1`, which would silently work on text. */
  [Symbol.toPrimitive](hint: string): string {
    if (hint === 'string') return this.toString();
    throw withUserLine(
      invalidArgument(
        'a variable cannot be used as a number: call an op such as add(a, b) or less(a, b), or read its value with item()',
      ),
    );
  }

  [TO_TENSOR](): Tensor {
    return this.read();
  }

  /** As an argument of a traced function, a variable is typed by its spec, by whether it is trainable, and by where else it appears. */
  [TRACE_TYPE](context: TracingContext): TraceType {
    return context.resource(this, this.trainable ? 'Variable' : 'FrozenVariable', this.spec, this.#identity);
  }

  #onDevice<Result>(fn: () => Result): Result {
    return this.device === '' ? fn() : within({ device: this.device }, fn);
  }

  #checked(given: TensorLike): Tensor {
    const value = convertToTensor(given, this.dtype);
    if (dtypeOf(value) === this.dtype && value.shape.isCompatibleWith(this.shape)) return value;
    throw withUserLine(invalidArgument(`variable "${this.name}" holds ${this.spec}, got ${describe(value)}`));
  }

  #scatter(type: string, indices: TensorLike, rows: TensorLike): Tensor {
    return this.#update(type, [convertToTensor(indices, 'int32'), convertToTensor(rows, this.dtype)]);
  }

  #update(type: string, operands: readonly Tensor[]): Tensor {
    const inputs = [this.handle, ...operands];
    const attrs = this.#attrs;
    return this.#onDevice(() => {
      const handBuilt = handBuiltContext();
      if (handBuilt) {
        const controlInputs = [handBuilt.addNode(type, inputs, { attrs })];
        return asTensor(
          handBuilt.addNode('ReadVariableOp', [this.handle], { attrs, controlInputs }).outputs[0],
        );
      }
      currentContext().execute(type, inputs, attrs);
      return this.read();
    });
  }
}

/** The variables that were made in a hand-built graph. */
export function variablesOf(graph: Graph): Variable[] {
  const variables = byGraph.get(graph) ?? [];
  byGraph.set(graph, variables);
  return variables;
}

function withHandleData(handle: TensorHandle, { dtype, shape }: TensorSpec): VariableHandle {
  if (!handleDataOf(handle)) {
    const handleData = createHandleData([{ dtype, shape }]);
    if (isGraphTensor(handle)) handle.setHandleData(handleData);
    else Object.defineProperty(handle, 'handleData', { value: handleData });
  }
  return handle as VariableHandle;
}

function create(source: TensorLike | (() => TensorLike), options: VariableOptions): Existing {
  const { name = 'Variable', dtype } = options;
  const value = initialValue(typeof source === 'function' ? initScope(source) : source, dtype);
  const shape = options.shape === undefined ? value.shape : TensorShape.from(options.shape);
  if ((dtype && dtype !== dtypeOf(value)) || !value.shape.isCompatibleWith(shape)) {
    const wanted = new TensorSpec(shape, dtype ?? dtypeOf(value));
    throw withUserLine(invalidArgument(`variable "${name}" is to hold ${wanted}, got ${describe(value)}`));
  }
  const { root } = scope;
  if (root instanceof GraphContext) return initScope(() => declare(root, name, shape, value));
  if (isGraphTensor(value)) throw withUserLine(foreignTensorError(value));
  const resource = new VariableResource(name, value.dtype, shape);
  resource.value = value;
  return new Existing(handleTo(resource));
}

/** A tensor that exists outside the functions being traced, each of which is told that it made a variable. */
function initialValue(given: TensorLike, dtype: DType | undefined): TensorHandle {
  const value: TensorHandle = ownDType(given)
    ? convertToTensor(given)
    : tensor(given as TensorValue, { dtype });
  const context = currentContext();
  if (!(context instanceof GraphContext) || context.name === undefined) return value;
  for (let trace: GraphContext | undefined = context; trace; trace = trace.parent)
    trace.hasCreatedVariables = true;
  const isInRoot = isGraphTensor(value) && value.graph === (scope.root as GraphContext | undefined)?.graph;
  return isGraphTensor(value) && !isInRoot ? evaluateInTrace(value, context) : value;
}

function declare(context: GraphContext, name: string, shape: TensorShape, value: TensorHandle): Existing {
  const declaration = context.addNode('VarHandleOp', [], { name, attrs: { dtype: dtypeOf(value), shape } });
  // TensorFlow would make one variable of all those that have no shared name.
  declaration.setAttr('shared_name', declaration.name);
  const [handle] = declaration.outputs;
  const initializer = context.graph.nameScope(`${declaration.name}/`, () =>
    context.addNode('AssignVariableOp', [handle, value], { name: 'Assign' }),
  );
  return new Existing(handle, initializer);
}
