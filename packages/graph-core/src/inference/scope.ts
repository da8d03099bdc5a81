// Runs shape functions on demand: those of an op's uncomputed ancestors, once each, in topological order.
import {
  type InferenceNode,
  type InputFacts,
  inferOutputs,
  type ShapeFunction,
  type TensorFacts,
  unknownShapes,
} from '@tensorweave/shape-registry';
import { errorAt, TensorShape } from '@tensorweave/tensor';
import type { BareGraph } from '../bare-graph.js';
import type { GraphTensor } from '../graph-tensor.js';
import type { Operation } from '../operation.js';
import { isBackEdge, isMerge } from '../order.js';
import { type Walk, walkFrom } from '../walk.js';
import { type ConstantEvaluator, evaluatorOf } from './evaluator.js';
import { ValueEvaluator } from './values.js';

export const UNKNOWN_FACTS: TensorFacts = { shape: TensorShape.UNKNOWN };

export type InferFunction = NonNullable<InferenceNode['inferFunction']>;

/** An input as a shape function sees it. Its value is worked out only if it is asked for. */
class Input implements InputFacts {
  readonly dtype: InputFacts['dtype'];
  readonly shape: TensorShape;
  readonly handleData: InputFacts['handleData'];
  readonly #tensor: GraphTensor;
  readonly #scope: ShapeScope;

  constructor(tensor: GraphTensor, facts: TensorFacts, scope: ShapeScope) {
    this.dtype = tensor.dtype;
    this.shape = facts.shape;
    this.handleData = facts.handleData;
    this.#tensor = tensor;
    this.#scope = scope;
  }

  value(): ReturnType<ValueEvaluator['smallValue']> {
    return this.#scope.values.smallValue(this.#tensor);
  }

  partialValue(): ReturnType<ValueEvaluator['items']> {
    return this.#scope.values.items(this.#tensor);
  }
}

/** One inference over one graph: the graph's own, or that of a function's body for one call. */
export abstract class ShapeScope implements Walk<Operation> {
  values: ValueEvaluator = new ValueEvaluator(this);

  /** `root` is the graph that was asked, whose registry and settings apply in the functions that it calls too. */
  constructor(protected readonly root: BareGraph) {}

  /** The facts of an op's outputs, if they have been computed. */
  abstract known(op: Operation): readonly TensorFacts[] | undefined;
  protected abstract store(op: Operation, facts: readonly TensorFacts[]): void;
  /** Combines an output's inferred facts with those declared for it. */
  protected abstract applyDeclared(tensor: GraphTensor, facts: TensorFacts): TensorFacts;
  protected abstract readonly inferFunction: InferFunction;

  get evaluator(): ConstantEvaluator | undefined {
    return evaluatorOf(this.root);
  }

  factsOf(op: Operation): readonly TensorFacts[] {
    walkFrom(op, this);
    return this.known(op) as readonly TensorFacts[];
  }

  isDone(op: Operation): boolean {
    return this.known(op) !== undefined;
  }

  dependencies(op: Operation): readonly Operation[] {
    const sources = op.inputs.map((input) => input.op);
    return isMerge(op) ? sources.filter((source) => !isBackEdge(source, op)) : sources;
  }

  /** An op whose inputs have been computed, as its rules see it. */
  nodeOf(op: Operation): InferenceNode {
    const inputs = op.inputs.map(
      (input): InputFacts =>
        isBackEdge(input.op, op)
          ? { dtype: input.dtype, shape: TensorShape.UNKNOWN }
          : new Input(input, this.known(input.op)?.[input.index] ?? UNKNOWN_FACTS, this),
    );
    const { inferFunction } = this;
    return { op: op.type, attrs: op.attrs, inputs, outputCount: op.tensors.length, inferFunction };
  }

  visit(op: Operation): void {
    const node = this.nodeOf(op);
    const { inputs } = node;
    try {
      this.settle(
        op,
        op.def ? inferOutputs(this.#shapeFunctionOf(op), node) : this.#inferUnknownOp(op, node),
      );
    } catch (cause) {
      const { createdAt } = op;
      const shapes = inputs.length
        ? `\n  input shapes: ${inputs.map((input) => input.shape).join(', ')}`
        : '';
      const details = createdAt ? `${shapes}\n  created at ${createdAt}` : shapes;
      throw errorAt(String(op), cause, { details, fallback: 'INVALID_ARGUMENT' });
    }
  }

  /**
   * Only `updateInput` makes a cycle that has no back edge. If a Merge is on it, it is a loop, whose values may
   * change shape. Otherwise it can never run, and the op that closed it keeps the shapes that it had.
   */
  breakCycle(cycle: readonly Operation[]): void {
    const merge = cycle.find((op) => isMerge(op));
    const op = merge ?? cycle.find((member) => member.extras?.factsBeforeEdit) ?? cycle[0];
    const facts = merge ? [UNKNOWN_FACTS, { shape: TensorShape.SCALAR }] : op.extras?.factsBeforeEdit;
    this.settle(op, facts ?? op.tensors.map(() => UNKNOWN_FACTS));
    this.values.assume(op, () => ({}));
  }

  protected settle(op: Operation, facts: readonly TensorFacts[]): void {
    const outputs = op.tensors;
    const hasDeclared = outputs.some((output) => output.declared);
    this.store(
      op,
      hasDeclared ? facts.map((inferred, i) => this.applyDeclared(outputs[i], inferred)) : facts,
    );
  }

  #shapeFunctionOf(op: Operation): ShapeFunction {
    const { type, def, graph } = op;
    const { shapes, requireShapeInferenceFns } = this.root;
    const registered = shapes.entryFor(op);
    if (registered) return registered;
    if (graph.library.get(type)) return directCall;
    return requireShapeInferenceFns ? shapes.lookup(type, def) : (shapes.defaultFunction ?? unknownShapes);
  }

  /** An op with no signature may have more outputs than its file shows, so their number is not checked. */
  #inferUnknownOp(op: Operation, node: InferenceNode): TensorFacts[] {
    const shapeFunction = this.#shapeFunctionOf(op);
    const facts = inferOutputs(
      shapeFunction,
      this.root.shapes.has(op.type) ? { ...node, outputCount: undefined } : node,
    );
    return op.tensors.map((_, i) => facts[i] ?? UNKNOWN_FACTS);
  }
}

/** The shape function of a node whose type is the name of a function. */
const directCall: ShapeFunction = (c) =>
  c.inferFunction({ name: c.op, attrs: c.attrs }, c.arguments()) ?? unknownShapes(c);
