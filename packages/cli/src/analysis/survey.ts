// Infers every shape of a model, inside its functions too, and goes on past errors.
//
// A graph's own inference stops at its first error and shows only the results of a call. So the ops are copied, one
// at a time, into a scratch graph: calls are expanded in place, and an op that is refused becomes placeholders of
// unknown shape, which cause no further errors.
import {
  functionalKindOf,
  functionsCalledBy,
  Graph,
  type GraphFunction,
  type GraphTensor,
  type Operation,
  type SymbolicShape,
  topologicalOrder,
} from '@tensorweave/graph-core';
import type { HandleData } from '@tensorweave/handle-data';
import { type AttrsLike, traitsOf } from '@tensorweave/op-defs';
import { foldWithKernels } from '@tensorweave/runtime';
import { type GraphDType, isTensorweaveError, TensorShape } from '@tensorweave/tensor';
import { messageOf } from '../errors.js';
import { formatShape } from '../format.js';
import { isPlaceholder, neededFor } from './walk.js';

export interface TensorFacts {
  readonly shape: TensorShape;
  readonly handleData: HandleData | undefined;
  /** The dims with expressions among them, if the inputs' dims were given names. */
  readonly namedDims?: SymbolicShape;
}

export const dimsOf = ({ shape, namedDims }: TensorFacts): SymbolicShape => namedDims ?? shape.dims;

export interface SurveyedNode {
  readonly op: Operation;
  readonly outputs: readonly TensorFacts[];
  /** Why the op's inputs are invalid. */
  readonly problem: string | undefined;
  readonly isCall: boolean;
  readonly callees: readonly { readonly role: string; readonly body: Body }[];
}

/** The graph, or a function as one op calls it. */
export interface Body {
  readonly fn: GraphFunction | undefined;
  /** In topological order. */
  readonly nodes: readonly SurveyedNode[];
}

/** Shapes to assume for some tensors, whose values then count as unknown. */
export type Pins = ReadonlyMap<GraphTensor, TensorShape>;

type Copied = Omit<SurveyedNode, 'op' | 'outputs'> & { readonly outputs: readonly GraphTensor[] };

/** Bounds on expanding calls, which a damaged file could nest or multiply without end. */
const MAX_CALL_DEPTH = 50;
const MAX_EXPANDED_OPS = 250_000;

const PLAIN = { problem: undefined, isCall: false, callees: [] } as const;

/** Each body under this one, itself first, with the names of the ops that call their way to it. */
export function* bodiesIn(body: Body, callers: readonly string[] = []): Generator<[Body, readonly string[]]> {
  yield [body, callers];
  for (const { op, callees } of body.nodes) {
    for (const callee of callees) yield* bodiesIn(callee.body, [...callers, op.name]);
  }
}

export class Survey {
  /** The names of the functions that have been expanded. */
  readonly reached = new Set<string>();
  readonly #scratch = foldWithKernels(new Graph());
  readonly #active: GraphFunction[] = [];
  #expandedOps = 0;

  /** With `prunes`, a function is followed only as far as running it needs. */
  constructor(private readonly options: { readonly prunes: boolean } = { prunes: false }) {}

  /** Surveys these ops, and no others. */
  graph(ops: Iterable<Operation>, pins: Pins): Body {
    const given = new Map(
      [...pins].map(([tensor, shape]) => [tensor, this.#standIn(tensor.dtype, { shape })]),
    );
    return { fn: undefined, nodes: this.#copyAll(new Set(ops), given).nodes };
  }

  /** Surveys a function for the arguments that it declares. */
  function(fn: GraphFunction): Body {
    return this.#expand(fn, []).body;
  }

  #copyAll(ops: ReadonlySet<Operation>, copies: Map<GraphTensor, GraphTensor>) {
    // Only the back edge of a loop, or an op that was left out, has no copy yet.
    const copyOf = (tensor: GraphTensor): GraphTensor => copies.get(tensor) ?? this.#standIn(tensor.dtype);
    const ordered = topologicalOrder(ops).filter((op) => ops.has(op));
    const nodes = ordered.map((op): SurveyedNode => {
      const tensors = op.outputCount > 0 ? op.outputs : [];
      if (tensors.length > 0 && tensors.every((tensor) => copies.has(tensor)))
        return { ...PLAIN, op, outputs: tensors.map(copyOf) };
      const copied = this.#copy(op, op.inputs.map(copyOf));
      const declared = op.getAttr('_output_shapes');
      for (const tensor of tensors.filter((tensor) => !copies.has(tensor))) {
        const shape = Array.isArray(declared) ? declared[tensor.index] : undefined;
        const copy = copied.outputs[tensor.index] ?? this.#standIn(tensor.dtype);
        copies.set(tensor, shape instanceof TensorShape ? this.#refined(copy, shape) : copy);
      }
      return { ...copied, op, outputs: tensors.map(copyOf) };
    });
    return { nodes, copyOf };
  }

  #copy(op: Operation, inputs: readonly GraphTensor[]): Copied {
    if (!op.def) return { ...PLAIN, outputs: [] };
    try {
      if (isPlaceholder(op) && inputs.length === 0)
        return { ...PLAIN, outputs: op.outputs.map((output) => this.#standIn(output.dtype, output)) };
      const callees = functionsCalledBy(op);
      if (callees.length > 0) return this.#copyCaller(op, inputs, callees);
      return { ...PLAIN, outputs: this.#create(op.type, inputs, op.attrs).outputs };
    } catch (error) {
      return refused(error, inputs);
    }
  }

  #copyCaller(
    op: Operation,
    inputs: readonly GraphTensor[],
    callees: ReturnType<typeof functionsCalledBy>,
  ): Copied {
    const expandable = callees.filter(({ fn }) => this.#canExpand(fn));
    if (functionalKindOf(op) === 'call' && expandable[0]?.fn.inputs.length === inputs.length) {
      const { body, results } = this.#expand(expandable[0].fn, inputs);
      return { ...PLAIN, outputs: results, isCall: true, callees: [{ role: expandable[0].role, body }] };
    }

    let copied: Copied;
    try {
      for (const { fn } of callees) this.#scratch.addFunction(fn);
      copied = { ...PLAIN, outputs: this.#create(op.type, inputs, op.attrs).outputs };
    } catch (error) {
      copied = refused(error, inputs);
    }
    const args = this.#argumentsOf(op, inputs, copied.outputs);
    const bodies = expandable.map(({ role, fn }) => ({ role, body: this.#expand(fn, args).body }));
    const isExplained = bodies.some(({ body }) =>
      [...bodiesIn(body)].some(([{ nodes }]) => nodes.some((node) => node.problem)),
    );
    return { ...copied, problem: isExplained ? undefined : copied.problem, callees: bodies };
  }

  /** What the branches of a conditional or the functions of a loop are given. */
  #argumentsOf({ type }: Operation, inputs: readonly GraphTensor[], outputs: readonly GraphTensor[]) {
    const { functional } = traitsOf(type);
    if (functional === 'If' || functional === 'Case') return inputs.slice(1);
    if (functional !== 'While') return [];
    return inputs.map((input, i) => this.#standIn(input.dtype, outputs[i] ?? input));
  }

  #canExpand(fn: GraphFunction): boolean {
    return (
      this.#active.length < MAX_CALL_DEPTH &&
      this.#expandedOps < MAX_EXPANDED_OPS &&
      !this.#active.includes(fn)
    );
  }

  #expand(fn: GraphFunction, args: readonly GraphTensor[]): { body: Body; results: GraphTensor[] } {
    const copies = new Map(
      fn.inputs.map((parameter, i) => [
        parameter,
        args[i] ? this.#refined(args[i], parameter.shape) : this.#standIn(parameter.dtype, parameter),
      ]),
    );
    const ops = this.options.prunes
      ? neededFor([...fn.outputs.map((output) => output.op), ...fn.controlOutputs])
      : new Set(fn.graph.operations);
    this.reached.add(fn.name);
    this.#expandedOps += ops.size;
    this.#active.push(fn);
    try {
      const { nodes, copyOf } = this.#copyAll(ops, copies);
      return { body: { fn, nodes }, results: fn.outputs.map(copyOf) };
    } finally {
      this.#active.pop();
    }
  }

  #create(type: string, inputs: readonly GraphTensor[], attrs: AttrsLike): Operation {
    return this.#scratch.createOp(type, inputs, { attrs, checkShapes: true });
  }

  #standIn(dtype: GraphDType, { shape = TensorShape.UNKNOWN, handleData }: Partial<TensorFacts> = {}) {
    const [tensor] = this.#create('Placeholder', [], { dtype, shape }).outputs;
    if (handleData) tensor.setHandleData(handleData);
    return tensor;
  }

  /** A recorded shape holds for the inputs that the model was saved with, so it yields to an inferred one. */
  #refined(tensor: GraphTensor, recorded: TensorShape): GraphTensor {
    if (tensor.shape.isSubtypeOf(recorded) || !tensor.shape.isCompatibleWith(recorded)) return tensor;
    if (tensor.dtype.endsWith('_ref'))
      return this.#standIn(tensor.dtype, { shape: tensor.shape.merge(recorded) });
    const [refined] = this.#create('Identity', [tensor], { T: tensor.dtype }).outputs;
    refined.setShape(recorded);
    return refined;
  }
}

/** The error names the copy, so only its cause is kept. */
function refused(error: unknown, inputs: readonly GraphTensor[]): Copied {
  if (!isTensorweaveError(error)) throw error;
  const shapes = inputs.map(({ shape }) => formatShape(shape.dims)).join(', ');
  const reason = messageOf(error.cause ?? error).replace(/\n\s*/g, '; ');
  return {
    ...PLAIN,
    outputs: [],
    problem: shapes ? `${reason} (input shapes: ${shapes})` : reason,
  };
}
