// Named dims: an analysis beside ordinary shape inference, whose sizes are expressions in the names of the inputs' dims.
import { formatDims, invalidArgument, TensorShape } from '@tensorweave/tensor';
import type { BareGraph } from '../bare-graph.js';
import { checkGraphTensor, type GraphTensor } from '../graph-tensor.js';
import { knownShape } from '../lookup.js';
import { checkOperation, type Operation } from '../operation.js';
import { Activation, activate } from './activation.js';
import { Analysis } from './analysis.js';
import { evaluate } from './arithmetic.js';
import { type Expr, named } from './expression.js';
import { commonDims, type Facts, NO_FACTS, type PartialDims, toDim } from './facts.js';

/** A number, an expression such as `'2*seq'`, or null for a size that is not known. */
export type SymbolicDim = number | string | null;
/** Null for an unknown rank. */
export type SymbolicShape = readonly SymbolicDim[] | null;
/** The size that each name stands for. */
export type DimSizes = Readonly<Record<string, number>>;

export interface DimConflict {
  /** In the graph, or in a function that it calls. */
  readonly op: Operation;
  readonly message: string;
}

type Inputs = ReadonlyMap<GraphTensor, SymbolicShape>;

/**
 * Carries the names of some tensors' dims through a graph and its functions. The tensors are taken to be fed.
 * The result describes the graph as it is now, and does not follow later edits.
 *
 * @example inferSymbolic(graph, { 'ids:0': ['batch', 'seq'] }).shapeOf('logits:0') // ['batch', 'seq', 10]
 */
export function inferSymbolic(
  graph: BareGraph,
  shapes: Readonly<Record<string, SymbolicShape>> = {},
): SymbolicShapes {
  if (!graph?.inference) throw invalidArgument(`expected a Graph, got ${String(graph)}`);
  if (typeof shapes !== 'object' || shapes === null || Symbol.iterator in shapes)
    throw invalidArgument(
      `expected shapes by tensor name, such as { 'x:0': ['batch', 3] }, got ${String(shapes)}`,
    );
  const inputs = new Map(
    Object.entries(shapes).map(([name, shape]) => {
      const tensor = graph.findOperation(name)?.tensors[0] ?? graph.getTensor(name);
      return [tensor, checkShape(tensor, shape)];
    }),
  );
  return analyze(graph, inputs);
}

function analyze(graph: BareGraph, inputs: Inputs): SymbolicShapes {
  const analysis = new Analysis(graph);
  const given = [...inputs].map(([tensor, shape]): [GraphTensor, Facts] => {
    const dims = shape?.map((dim) => (typeof dim === 'string' ? named(dim) : toDim(dim))) ?? null;
    return [tensor, { dims, handleData: tensor.declared?.handleData }];
  });
  return new SymbolicShapes(analysis, inputs, new Activation(analysis, graph, new Map(given)), []);
}

/** Where the graph fixes a size, that size takes the place of a name. */
function checkShape(tensor: GraphTensor, shape: SymbolicShape): SymbolicShape {
  const known = knownShape(tensor);
  if (shape === null) return known.dims;
  const isDim = (dim: unknown): boolean =>
    dim === null ||
    (typeof dim === 'string'
      ? /^[\p{L}_][\p{L}\d_]*$/u.test(dim)
      : Number.isSafeInteger(dim) && (dim as number) >= -1);
  if (!Array.isArray(shape) || !Array.from(shape).every(isDim)) {
    throw invalidArgument(
      `the shape of "${tensor.name}" must be a list of sizes, nulls and names such as 'batch', got ${Array.isArray(shape) ? `[${shape.map(String)}]` : String(shape)}`,
    );
  }
  const sizes = new TensorShape(shape.map((dim) => (typeof dim === 'string' ? null : dim)));
  if (!known.isCompatibleWith(sizes))
    throw invalidArgument(`"${tensor.name}" has shape ${known}, so it cannot be ${formatDims(shape)}`);
  return shape.map((dim, axis) => known.dims?.[axis] ?? (dim === -1 ? null : dim));
}

export const publicDim = (dim: Expr | null): SymbolicDim =>
  !dim || dim.newestUnknown > 0 ? null : (dim.value ?? dim.text);

/** The value of an expression; null if it has an unknown, or a name that `sizes` lacks. */
export function valueAt(x: Expr | null, sizes: DimSizes): number | null {
  const value =
    x && x.newestUnknown === 0
      ? evaluate(x, (name) => (Object.hasOwn(sizes, name) ? sizes[name] : undefined))
      : null;
  return value !== null && Number.isFinite(value) ? value + 0 : null;
}

export function checkSizes(sizes: DimSizes): DimSizes {
  if (typeof sizes !== 'object' || sizes === null)
    throw invalidArgument(`expected sizes by name, such as { batch: 2 }, got ${String(sizes)}`);
  for (const [name, size] of Object.entries(sizes)) {
    if (!Number.isSafeInteger(size) || size < 0)
      throw invalidArgument(
        `the size of "${name}" must be a whole number that is not negative, got ${String(size)}`,
      );
  }
  return sizes;
}

/** The result of `inferSymbolic`. */
export class SymbolicShapes {
  /** @internal */
  readonly activation: Activation;
  readonly #analysis: Analysis;
  readonly #inputs: Inputs;
  /** The calls that lead from the graph to this body. */
  readonly #path: readonly (readonly [Operation, role: string])[];
  readonly #uncalled = new Map<BareGraph, Activation[]>();
  #byGraph: Map<BareGraph, Activation[]> | undefined;
  #lastExact: { key: string; shapes: SymbolicShapes | undefined } | undefined;

  /** @internal */
  constructor(
    analysis: Analysis,
    inputs: Inputs,
    activation: Activation,
    path: readonly (readonly [Operation, string])[],
  ) {
    this.activation = activation;
    this.#analysis = analysis;
    this.#inputs = inputs;
    this.#path = path;
  }

  /** A tensor's dims. For one in a function's body, those that all calls of the function give it. */
  shapeOf(tensor: GraphTensor | string): SymbolicDim[] | null {
    return this.#dimsOf(tensor)?.map(publicDim) ?? null;
  }

  /** A tensor's dims when the names have these sizes. A dim is null if it needs a name that is left out, or if no run can have it. */
  evaluate(tensor: GraphTensor | string, sizes: DimSizes): (number | null)[] | null {
    checkSizes(sizes);
    const isAssumptionBroken = [...this.#analysis.assumedNotEmpty.values()].some(
      (size) => valueAt(size, sizes) === 0,
    );
    const source = isAssumptionBroken ? this.#withSizes(sizes) : this;
    const dims = source ? source.#dimsOf(tensor) : null;
    return (
      dims?.map((dim) => valueAt(dim, sizes)).map((size) => (size !== null && size >= 0 ? size : null)) ??
      null
    );
  }

  /** One entry for each op whose inputs cannot be valid, whatever the names stand for. */
  get conflicts(): DimConflict[] {
    const messages = new Map(
      [...this.#activations().values()].flat().flatMap(({ conflicts }) => [...conflicts]),
    );
    return [...messages].map(([op, message]) => ({ op, message: `${op}: ${message}` }));
  }

  /**
   * The shapes in a function's body as one op runs it; undefined if it never does. `role` is the function's name, or
   * the attr that holds it, such as `body` or `else_branch`.
   */
  within(op: Operation, role = 'f'): SymbolicShapes | undefined {
    const call = this.activation.calls
      .get(checkOperation(op))
      ?.find((one) => one.role === role || one.fn.name === role);
    return call && new SymbolicShapes(this.#analysis, this.#inputs, call.body, [...this.#path, [op, role]]);
  }

  #dimsOf(given: GraphTensor | string): PartialDims {
    const { graph } = this.activation;
    const tensor =
      typeof given === 'string'
        ? (graph.findOperation(given)?.tensors[0] ?? graph.getTensor(given))
        : checkGraphTensor(given);
    if (tensor.graph === graph) return this.activation.factsOf(tensor).dims;
    const activations =
      this.#activations().get(tensor.graph) ??
      this.#uncalled.get(tensor.graph) ??
      this.#activateUncalled(tensor);
    return (
      activations.map((one): PartialDims | undefined => one.factsOf(tensor).dims).reduce(commonDims) ?? null
    );
  }

  #activations(): Map<BareGraph, Activation[]> {
    if (this.#byGraph) return this.#byGraph;
    const all = [this.activation];
    this.#byGraph = new Map();
    for (const activation of all) {
      const siblings = this.#byGraph.get(activation.graph) ?? [];
      this.#byGraph.set(activation.graph, siblings);
      siblings.push(activation);
      for (const calls of activation.calls.values()) for (const { body } of calls) all.push(body);
    }
    return this.#byGraph;
  }

  /** A function that nothing calls is analyzed for the arguments that it declares. */
  #activateUncalled(tensor: GraphTensor): Activation[] {
    const { root } = this.#analysis;
    const fn = [...root.library.entries]
      .flatMap((entry) => (entry.signature.attrs.length > 0 ? [] : entry.instantiate()))
      .find(({ graph }) => graph === tensor.graph);
    if (!fn)
      throw invalidArgument(`tensor "${tensor.name}" is neither in the graph nor in one of its functions`);
    const activations = [
      activate(
        this.#analysis,
        fn,
        fn.inputs.map(() => NO_FACTS),
      ),
    ];
    this.#uncalled.set(tensor.graph, activations);
    return activations;
  }

  /** The same analysis with numbers for names, which needs to assume nothing about them. */
  #withSizes(sizes: DimSizes): SymbolicShapes | undefined {
    const key = JSON.stringify(sizes);
    if (this.#lastExact?.key !== key) {
      const fill = (dim: SymbolicDim): SymbolicDim =>
        typeof dim === 'string' ? valueAt(named(dim), sizes) : dim;
      const inputs = new Map([...this.#inputs].map(([tensor, shape]) => [tensor, shape?.map(fill) ?? null]));
      const whole: SymbolicShapes | undefined = analyze(this.#analysis.root, inputs);
      this.#lastExact = {
        key,
        shapes: this.#path.reduce<SymbolicShapes | undefined>(
          (outer, [op, role]) => outer?.within(op, role),
          whole,
        ),
      };
    }
    return this.#lastExact.shapes;
  }
}
