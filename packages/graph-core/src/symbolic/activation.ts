// Abstract interpretation of a graph, or of a function's body for one call. It recurses only on calls and nested loops.
import { invalidArgument, isTensorweaveError, type TensorShape } from '@tensorweave/tensor';
import type { BareGraph } from '../bare-graph.js';
import { type Callee, functionalKindOf, functionRefsOf } from '../callees.js';
import { parameterShape } from '../declared.js';
import type { GraphFunction } from '../function-library.js';
import type { GraphTensor } from '../graph-tensor.js';
import type { Operation } from '../operation.js';
import { isBackEdge } from '../order.js';
import type { Analysis } from './analysis.js';
import { marginOf, select } from './arithmetic.js';
import { add, type Expr, subtract, toExpr, unknown } from './expression.js';
import { type Facts, joinFacts, joinOrForget, NO_FACTS, plainShapeOf, withShape } from './facts.js';
import { controlFlowOf, countRuns, Frame } from './frames.js';
import { inferOp } from './infer-op.js';
import { solveLoop } from './loops.js';

const ONCE = /* @__PURE__ */ toExpr(1);

/** A function as one op runs it. */
interface Entered {
  readonly role: string;
  readonly fn: GraphFunction;
  readonly body: Activation;
}

export interface Call extends Entered {
  /** How often, for each run of the op. */
  readonly runs: Expr;
}

/** The facts of every tensor of a graph. For a function's body, those of one call. */
export class Activation {
  /** Why an op's inputs cannot be valid. Nothing is then known of its outputs. */
  readonly conflicts = new Map<Operation, string>();
  /** An op that runs a function which could not be followed has no entry. */
  readonly calls = new Map<Operation, readonly Call[]>();
  readonly #facts = new Map<Operation, readonly Facts[]>();
  readonly #runs: ReadonlyMap<Operation, Expr>;
  readonly #trips = new Map<Frame, Expr>();

  /** `given` replaces what would be inferred. The shapes that a graph declares count only if it `trustsDeclared`. */
  constructor(
    private readonly analysis: Analysis,
    readonly graph: BareGraph,
    readonly given: ReadonlyMap<GraphTensor, Facts>,
    private readonly trustsDeclared = true,
  ) {
    const root = analysis.frameOf(graph);
    this.#runSteps(root);
    this.#runs = countRuns(root, this.#trips);
  }

  factsOf({ op, index }: GraphTensor): Facts {
    return this.#facts.get(op)?.[index] ?? NO_FACTS;
  }

  /** How often an op runs in one run of the graph, which is once unless it is in a TF1 loop or conditional. */
  runsOf(op: Operation): Expr {
    return this.#runs.get(op) ?? ONCE;
  }

  #runSteps({ steps }: Frame, loopHeads?: ReadonlySet<Operation>): void {
    for (const step of steps) {
      if (step instanceof Frame) this.#runLoop(step);
      else if (!loopHeads?.has(step)) this.#runOp(step);
    }
  }

  #runOp(op: Operation): void {
    const isGiven = op.tensors.length > 0 && op.tensors.every((tensor) => this.given.has(tensor));
    let outputs: readonly Facts[] = [];
    this.conflicts.delete(op);
    this.calls.delete(op);
    try {
      if (!isGiven) outputs = this.#infer(op);
    } catch (error) {
      if (!isTensorweaveError(error)) throw error;
      this.conflicts.set(op, error.message);
    }
    this.#facts.set(
      op,
      op.tensors.map(
        (tensor, i) => this.given.get(tensor) ?? this.#withDeclared(tensor, outputs[i] ?? NO_FACTS),
      ),
    );
  }

  #withDeclared({ declared }: GraphTensor, facts: Facts): Facts {
    if (!declared) return facts;
    const shaped = this.trustsDeclared ? withShape(facts, declared.shape) : facts;
    return { ...shaped, handleData: declared.handleData ?? facts.handleData };
  }

  #infer(op: Operation): readonly Facts[] {
    const inputs = op.inputs.map((input) => (isBackEdge(input.op, op) ? NO_FACTS : this.factsOf(input)));
    if (controlFlowOf(op) === 'Merge')
      return [inputs.reduce((a, b) => joinFacts(a, b, joinOrForget)), { dims: [] }];
    const kind = functionalKindOf(op);
    if (!kind) return inferOp(this.analysis.root, op, inputs, this.analysis.assumeNotEmpty);

    const callees = functionRefsOf(op);
    const results =
      kind === 'call'
        ? this.#call(op, callees[0], inputs)
        : kind === 'While'
          ? this.#while(op, callees, inputs)
          : this.#branch(op, callees, inputs);
    const recorded = op.attrs.output_shapes as readonly TensorShape[] | undefined;
    return op.tensors.map((_, i) =>
      withShape(results?.[i] ?? NO_FACTS, this.trustsDeclared ? recorded?.[i] : undefined),
    );
  }

  #enter({ graph }: Operation, { role, ref }: Callee, args: readonly Facts[]): Entered | undefined {
    const fn = this.analysis.root.inference.calls.find(graph, ref);
    if (!fn) return undefined;
    if (fn.inputs.length !== args.length)
      throw invalidArgument(`function "${fn.name}" takes ${fn.inputs.length} arguments, got ${args.length}`);
    const body = this.analysis.nested(fn, () => activate(this.analysis, fn, args));
    return body && { role, fn, body };
  }

  #call(op: Operation, callee: Callee, args: readonly Facts[]): readonly Facts[] | undefined {
    const call = this.#enter(op, callee, args);
    if (call) this.calls.set(op, [{ ...call, runs: ONCE }]);
    return call && resultsOf(call);
  }

  /** A branch that is known not to be taken is left out. */
  #branch(
    op: Operation,
    callees: readonly Callee[],
    [selector, ...args]: readonly Facts[],
  ): readonly Facts[] | undefined {
    const choices = choicesOf(op, selector, callees.length);
    const calls: Call[] = [];
    for (const [i, runs] of choices.entries()) {
      if (runs.value === 0) continue;
      const call = this.#enter(op, callees[i], args);
      if (!call) return undefined;
      calls.push({ ...call, runs });
    }
    this.calls.set(op, calls);
    return calls.reduceRight<readonly Facts[] | undefined>((others, call) => {
      const choose = (a: Expr, b: Expr): Expr => select(marginOf(call.runs), a, b);
      return resultsOf(call).map((facts, i) =>
        others ? joinFacts(facts, others[i] ?? NO_FACTS, choose) : facts,
      );
    }, undefined);
  }

  #while(op: Operation, callees: readonly Callee[], initial: readonly Facts[]): readonly Facts[] {
    let last: (Entered | undefined)[] = [];
    const { results, trips } = solveLoop(initial, (state) => {
      last = ['cond', 'body'].map((name) =>
        this.#enter(op, callees.find(({ role }) => role === name) as Callee, state),
      );
      const [cond, body] = last.map((call) => call && resultsOf(call));
      return { next: body ?? [], condition: cond?.[0] };
    });
    const [cond, body] = last;
    if (cond && body)
      this.calls.set(op, [
        { ...cond, runs: add(trips, 1) },
        { ...body, runs: trips },
      ]);
    return results;
  }

  /** The variables of a TF1 loop are its Merge ops that have a back edge. */
  #runLoop(frame: Frame): void {
    const ops = frame.steps.filter((step): step is Operation => !(step instanceof Frame));
    const edges = (op: Operation, isBack: boolean): Facts[] =>
      op.inputs.filter((input) => isBackEdge(input.op, op) === isBack).map((input) => this.factsOf(input));
    const heads = ops.filter((op) => edges(op, true).length > 0);
    const stateAt = (isBack: boolean): Facts[] =>
      heads.map((head) => {
        const [first = NO_FACTS, ...others] = edges(head, isBack);
        return others.reduce((a, b) => joinFacts(a, b, joinOrForget), first);
      });
    const loopCond = ops.find((op) => controlFlowOf(op) === 'LoopCond');

    const { results, trips } = solveLoop(stateAt(false), (state) => {
      for (const op of ops) this.#facts.delete(op);
      for (const [i, head] of heads.entries()) this.#facts.set(head, [state[i], { dims: [] }]);
      this.analysis.nested(frame, () => this.#runSteps(frame, new Set(heads)));
      return { next: stateAt(true), condition: loopCond && this.factsOf(loopCond.tensors[0]) };
    });
    this.#trips.set(frame, trips);
    for (const exit of ops.filter((op) => controlFlowOf(op) === 'Exit')) {
      const { op: gate, index } = exit.inputs[0];
      const isFinal = controlFlowOf(gate) === 'Switch' && index === 0 && gate.inputs[1].op === loopCond;
      const final = isFinal ? results[heads.indexOf(gate.inputs[0].op)] : undefined;
      if (final) this.#facts.set(exit, [this.#withDeclared(exit.tensors[0], final)]);
    }
  }
}

const resultsOf = ({ fn, body }: Entered): Facts[] => fn.outputs.map((output) => body.factsOf(output));

/** For each branch, 1 if it is taken and 0 if not. `Case` takes its last branch for an index that is out of range. */
function choicesOf(op: Operation, { dims, items }: Facts, count: number): Expr[] {
  const selector = dims?.length === 0 ? items?.[0] : undefined;
  if (functionalKindOf(op) === 'If') {
    const isTaken = selector && op.inputs[0].dtype === 'bool' ? selector : unknown(0, 1);
    return [isTaken, subtract(1, isTaken)];
  }
  const index = selector?.value ?? null;
  const taken = index !== null && index >= 0 && index < count ? index : count - 1;
  return Array.from({ length: count }, (_, i) =>
    index === null ? unknown(0, 1) : toExpr(Number(i === taken)),
  );
}

/** The shapes declared in a body are for the arguments that it was traced with, and TensorFlow allows others. */
export function activate(analysis: Analysis, fn: GraphFunction, args: readonly Facts[]): Activation {
  const declared = fn.inputs.map(({ original }) => ({
    shape: parameterShape(original),
    ...original.declared,
  }));
  const isAsTraced = args.every((facts, i) => {
    const { shape } = declared[i];
    const isFree = (dim: Expr, axis: number): boolean =>
      dim.value === null && dim.newestUnknown === 0 && shape?.dims?.[axis] != null;
    return plainShapeOf(facts).isCompatibleWith(shape ?? null) && !facts.dims?.some(isFree);
  });
  const given = args.map((facts, i): [GraphTensor, Facts] => [
    fn.inputs[i].original,
    isAsTraced
      ? {
          ...withShape(facts, declared[i].shape),
          handleData: facts.handleData?.isSet ? facts.handleData : declared[i].handleData,
        }
      : facts,
  ]);
  return new Activation(analysis, fn.graph, new Map(given), isAsTraced);
}
