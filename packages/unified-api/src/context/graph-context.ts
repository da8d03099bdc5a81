// The tracing context: each op becomes a node of a graph, and its shapes are inferred at once.
import {
  createFunction,
  Graph,
  type GraphFunction,
  type GraphOptions,
  type GraphTensor,
  isGraphTensor,
  type Operation,
  tryEvaluateConstant,
} from '@tensorweave/graph-core';
import type { HandleDataLike } from '@tensorweave/handle-data';
import { type AttrsLike, standardTypeOf } from '@tensorweave/op-defs';
import { foldWithKernels } from '@tensorweave/runtime';
import {
  type DType,
  isComplex,
  isFloating,
  isTensor,
  limits,
  type ShapeLike,
  type Tensor,
  TensorweaveError,
} from '@tensorweave/tensor';
import { userLine, withUserLine } from '../call-site.js';
import { handleDataOf } from '../handle-data.js';
import { asTensor, dtypeOf, type TensorHandle } from '../values.js';
import { ExecutionContext } from './context.js';
import { rememberConstants } from './embedded-constants.js';
import {
  type ClosedFunction,
  foreignTensorError,
  isGraphFunction,
  mapFunctionAttrs,
  markTraced,
  takesFunctions,
} from './graph-functions.js';
import { constantOp, forTracing, structuralOp } from './op-set.js';
import { ProgramOrder } from './program-order.js';
import { record } from './recording.js';
import { scope } from './scope.js';

export interface GraphContextOptions {
  /** The context that the function will be called in. Its op set applies, and its graph tensors, and its parents', can be captured. */
  readonly parent?: ExecutionContext | undefined;
  /**
   * Makes inputs of the floating-point values that the function closes over, which otherwise become constants.
   * The body of a conditional or loop does so, for gradients to reach them.
   */
  readonly capturesValues?: boolean;
  /** Whether each op notes the user's line that made it, which is a third of the time to add it. Default: true. */
  readonly notesLines?: boolean;
}

export interface ParameterOptions {
  readonly name?: string | undefined;
  /** For a resource or variant: what it points at. */
  readonly handleData?: HandleDataLike | undefined;
}

export interface NodeOptions {
  readonly name?: string | undefined;
  readonly attrs?: AttrsLike | undefined;
  readonly controlInputs?: readonly Operation[] | undefined;
}

/** An integer tensor up to this size may be a shape or axes, whose value shape functions need. */
const MAX_INLINED_SIZE = 16;
const openTraces = new WeakMap<Graph, GraphContext>();

const isDifferentiable = (dtype: DType): boolean => isFloating(dtype) || isComplex(dtype);

export class GraphContext extends ExecutionContext {
  readonly isTracing = true;
  override readonly graphOptions: GraphOptions | undefined;
  readonly graph: Graph;
  /** The name of the function being traced; undefined when the context builds on a graph that it was given. */
  readonly name: string | undefined;
  readonly parent: GraphContext | undefined;
  /** @internal What parameters and captures hold, as far as that is known. Initial values are worked out from it. */
  readonly knownValues = new Map<GraphTensor, TensorHandle>();
  /** @internal Whether a variable was made while this context, or one inside it, was current. */
  hasCreatedVariables = false;
  /** @internal For each closed-over variable whose `trainable` the trace read, what that was. */
  readonly assumptions = new Map<{ readonly trainable: boolean }, boolean>();
  readonly #depth: number;
  readonly #capturesValues: boolean;
  readonly #notesLines: boolean;
  readonly #parameters: GraphTensor[] = [];
  /** Each from a tensor outside to the one that stands for it here. */
  readonly #captures = new Map<TensorHandle, GraphTensor>();
  readonly #constants = new Map<Tensor, GraphTensor>();
  readonly #order: ProgramOrder | undefined;
  #isFinalized = false;

  /** Given a name, starts a function. Given a graph, adds to it, with no control dependencies of its own. */
  constructor(
    target: string | Graph,
    { parent, capturesValues = false, notesLines = true }: GraphContextOptions = {},
  ) {
    super();
    this.parent = parent instanceof GraphContext ? parent : undefined;
    this.#depth = this.parent ? this.parent.#depth + 1 : 0;
    this.#capturesValues = capturesValues;
    this.#notesLines = notesLines;
    if (typeof target !== 'string') {
      this.graph = foldWithKernels(target);
      const { ops, shapes, evaluator } = target;
      this.graphOptions = { ops, shapes, evaluator };
      return;
    }
    if (this.#depth >= limits.maxCallDepth) throw recursionError(target);
    this.name = target;
    this.graphOptions = parent?.graphOptions;
    this.graph = foldWithKernels(new Graph(forTracing(this.graphOptions)));
    this.#order = new ProgramOrder();
    openTraces.set(this.graph, this);
    markTraced({ graph: this.graph, name: target });
  }

  /** @internal The context that is tracing into `graph`, or else a new one over it. */
  static over(graph: Graph): GraphContext {
    return openTraces.get(graph) ?? new GraphContext(graph);
  }

  /** @internal */
  assume(variable: { readonly trainable: boolean }, trainable: boolean): void {
    for (let trace: GraphContext | undefined = this; trace; trace = trace.parent)
      trace.assumptions.set(variable, trainable);
  }

  /** Adds the function's next input. */
  addParameter(dtype: DType, shape: ShapeLike = null, options: ParameterOptions = {}): GraphTensor {
    const parameter = this.#placeholder(dtype, shape, options);
    this.#parameters.push(parameter);
    return parameter;
  }

  execute(type: string, inputs: readonly TensorHandle[], attrs?: AttrsLike): readonly GraphTensor[] {
    return this.addNode(type, inputs, { attrs }).outputs;
  }

  /** Like `execute`, with a say in the node's name and control inputs. */
  addNode(type: string, given: readonly TensorHandle[], options: NodeOptions = {}): Operation {
    const { graph } = this;
    let operation: Operation;
    try {
      const inputs = given.map((input) => this.capture(input));
      const def = graph.ops.get(type);
      const attrs =
        options.attrs && takesFunctions(def)
          ? mapFunctionAttrs(def, options.attrs, (fn) => (isGraphFunction(fn) ? this.#addFunction(fn) : fn))
          : options.attrs;
      const create = (earlier: readonly Operation[] | undefined): Operation =>
        this.#createOp(type, inputs, {
          name: options.name,
          attrs,
          controlInputs: options.controlInputs?.concat(earlier ?? []) ?? earlier,
        });
      operation = this.#order ? this.#order.add(def, create) : create(undefined);
    } catch (error) {
      throw withUserLine(error);
    }
    if (scope.recorders.length > 0 && (scope.context as GraphContext | undefined)?.graph === graph) {
      record({
        type,
        attrs: operation.attrs,
        inputs: given.map(asTensor),
        outputs: operation.outputs.map(asTensor),
        operation,
        getFunction: (ref) => graph.getFunction(ref.name, ref.attrs),
      });
    }
    return operation;
  }

  constant(value: Tensor): GraphTensor {
    const [output] = this.#createOp(
      constantOp(this.graph.ops),
      [],
      { name: 'Const', attrs: { value } },
      false,
    ).outputs;
    const handleData = handleDataOf(value);
    if (handleData) output.setHandleData(handleData);
    return output;
  }

  /** The tensor of this graph that stands for a value, or for a tensor of an enclosing trace. */
  capture(outer: TensorHandle): GraphTensor {
    if (isGraphTensor(outer) && outer.graph === this.graph) return outer;
    const known = this.#captures.get(outer) ?? this.#constants.get(outer as Tensor);
    if (known) return known;
    if (!this.canReach(outer)) throw foreignTensorError(outer);
    const value = this.#valueToEmbed(outer);
    if (!value) return this.captureAsInput(outer);
    const constant = this.constant(value);
    this.#constants.set(value, constant);
    return constant;
  }

  /** @internal */
  captureAsInput(outer: TensorHandle): GraphTensor {
    let inner = this.#captures.get(outer);
    if (!inner) {
      inner = this.#placeholder(dtypeOf(outer), outer.shape, {
        name: 'capture',
        handleData: handleDataOf(outer),
      });
      this.#captures.set(outer, inner);
      this.knownValues.set(inner, outer);
    }
    return inner;
  }

  /** What the function has taken from outside so far, and will take as inputs after its parameters. */
  get captures(): TensorHandle[] {
    return [...this.#captures.keys()];
  }

  /** @internal Whether a tensor can be an input here. */
  canReach(tensor: TensorHandle): boolean {
    if (!isGraphTensor(tensor)) return isTensor(tensor);
    for (let context: GraphContext | undefined = this; context; context = context.parent) {
      if (context.graph === tensor.graph) return true;
    }
    return false;
  }

  /**
   * Ends the trace. The function takes the parameters and then the captures, and gives `outputs`.
   * The functions of one op must take the same inputs: `captures` then lists what any of them took.
   */
  finalize(outputs: readonly TensorHandle[], captures?: readonly TensorHandle[]): ClosedFunction {
    const { name, graph } = this;
    if (name === undefined || !this.#order) {
      throw new TensorweaveError(
        'FAILED_PRECONDITION',
        'a context over an existing graph has no function to finalize',
      );
    }
    const { frontier: controlOutputs, lastWrite } = this.#order;
    const results = outputs.map((output, index) => {
      const result = this.capture(output);
      // TensorFlow requires a loop's resources to be loop-invariant, with no Identity between.
      if (result.dtype === 'resource' || (captures && standardTypeOf(result.op) === 'Placeholder'))
        return result;
      const name = index === 0 ? 'Identity' : `Identity_${index}`;
      return this.#createOp(structuralOp(graph.ops, 'Identity'), [result], { name, controlInputs: lastWrite })
        .outputs[0];
    });
    const taken = captures ?? this.captures;
    const inputs = this.#parameters.concat(taken.map((outer) => this.captureAsInput(outer)));
    this.#checkOpen();
    const fn = Object.assign(createFunction(name, graph, { inputs, outputs: results, controlOutputs }), {
      captures: taken,
    });
    rememberConstants(
      fn,
      [...this.#constants].filter(([value]) => isDifferentiable(value.dtype)),
    );
    this.#isFinalized = true;
    this.knownValues.clear();
    openTraces.delete(graph);
    return fn;
  }

  #valueToEmbed(outer: TensorHandle): Tensor | undefined {
    const dtype = dtypeOf(outer);
    if (isGraphTensor(outer)) {
      const mayBeShape = dtype.startsWith('int') && (outer.shape.size ?? Infinity) <= MAX_INLINED_SIZE;
      return mayBeShape ? tryEvaluateConstant(outer) : undefined;
    }
    // A given graph has no inputs to add to.
    if (this.name === undefined) return outer;
    const isInput =
      dtype === 'resource' || dtype === 'variant' || (this.#capturesValues && isDifferentiable(dtype));
    return isInput ? undefined : outer;
  }

  #placeholder(dtype: DType, shape: ShapeLike, { name = 'arg', handleData }: ParameterOptions): GraphTensor {
    const { graph } = this;
    const create = (): Operation =>
      this.#createOp(structuralOp(graph.ops, 'Placeholder'), [], { name, attrs: { dtype, shape } });
    const [output] = graph.nameScope(null, () => graph.controlDependencies(null, create)).outputs;
    if (handleData) output.setHandleData(handleData);
    return output;
  }

  #addFunction(fn: GraphFunction): string {
    if (this.graph.getFunction(fn.name) !== fn) this.graph.addFunction(fn);
    return fn.name;
  }

  #createOp(
    type: string,
    inputs: readonly GraphTensor[],
    options: NodeOptions,
    notesLine = this.#notesLines,
  ): Operation {
    this.#checkOpen();
    return this.graph.createOp(type, inputs, {
      ...options,
      device: scope.device || undefined,
      createdAt: notesLine ? userLine() : undefined,
      checkShapes: true,
    });
  }

  #checkOpen(): void {
    if (!this.#isFinalized) return;
    throw new TensorweaveError('FAILED_PRECONDITION', `the function "${this.name}" has been finalized`);
  }
}

function recursionError(name: string): Error {
  return withUserLine(
    new TensorweaveError(
      'RESOURCE_EXHAUSTED',
      `tracing "${name}" went ${limits.maxCallDepth} functions deep, which looks like endless recursion. ` +
        'Both branches of a cond are traced, so it cannot end one; use whileLoop, or raise maxCallDepth with setLimits',
    ),
  );
}
