// A graph's own shapes: cached on its ops, and invalidated downstream of an edit.
import type { TensorFacts } from '@tensorweave/shape-registry';
import { invalidArgument, isTensorweaveError, type TensorShape } from '@tensorweave/tensor';
import type { GraphTensor } from '../graph-tensor.js';
import type { Operation } from '../operation.js';
import { CallInference } from './calls.js';
import type { ConstantEvaluator } from './evaluator.js';
import { type InferFunction, ShapeScope } from './scope.js';
import { ValueEvaluator } from './values.js';

export class GraphInference extends ShapeScope {
  #calls: CallInference | undefined;
  /** Ops where a cycle was broken. Their ancestors may be uncomputed, so `forget` cannot reach them. */
  #breaks: Operation[] = [];
  /** What the cached facts were computed under; undefined while there are none. */
  #revision: number | undefined;
  #required = false;
  #evaluator: ConstantEvaluator | undefined;

  protected readonly inferFunction: InferFunction = (fn, inputs) => this.calls.infer(this.root, fn, inputs);

  get calls(): CallInference {
    this.#calls ??= new CallInference(this.root);
    return this.#calls;
  }

  known(op: Operation): readonly TensorFacts[] | undefined {
    return op.inferred;
  }

  protected store(op: Operation, facts: readonly TensorFacts[]): void {
    // Many ops keep their input's shape, and can share its record.
    const ofInput = op.inputs[0]?.op.inferred;
    const isSame =
      facts.length === 1 &&
      ofInput?.length === 1 &&
      facts[0].shape === ofInput[0].shape &&
      facts[0].handleData === ofInput[0].handleData;
    op.inferred = isSame ? ofInput : facts;
  }

  override factsOf(op: Operation): readonly TensorFacts[] {
    this.#dropIfStale();
    return op.inferred ?? super.factsOf(op);
  }

  /** The op's facts, or undefined if it is invalid, since the edit that asks may fix it. */
  factsIfValid(op: Operation): readonly TensorFacts[] | undefined {
    try {
      return this.factsOf(op);
    } catch (error) {
      if (isTensorweaveError(error)) return undefined;
      throw error;
    }
  }

  protected applyDeclared({ declared, index }: GraphTensor, facts: TensorFacts): TensorFacts {
    const shape = declared?.shape ?? null;
    if (!facts.shape.isCompatibleWith(shape)) {
      throw invalidArgument(
        `output ${index} has shape ${facts.shape}, but setShape or _output_shapes declared ${shape}; ` +
          'importing with { useOutputShapes: false } ignores the shapes in a file',
      );
    }
    return { shape: facts.shape.merge(shape), handleData: declared?.handleData ?? facts.handleData };
  }

  override breakCycle(cycle: readonly Operation[]): void {
    super.breakCycle(cycle);
    this.#breaks.push(cycle.find((op) => op.inferred) as Operation);
  }

  /** Gives a computed tensor a tighter shape, without running its op's shape function again. */
  refine({ op, index }: GraphTensor, shape: TensorShape): void {
    const facts = this.factsOf(op);
    if (facts[index].shape.equals(shape)) return;
    this.forget(op);
    // Only on a cycle has that also invalidated the op's ancestors.
    if (this.dependencies(op).every((source) => source.inferred))
      op.inferred = facts.with(index, { ...facts[index], shape });
  }

  /** Invalidates the cached facts of an op and of its transitive consumers. */
  forget(edited: Operation): void {
    const pending = this.#breaks;
    this.#breaks = [];
    for (let op: Operation | undefined = edited; op; op = pending.pop()) {
      if (!op.inferred) continue;
      op.inferred = undefined;
      this.values.forget(op);
      for (const { readers } of op.tensors) for (const reader of readers) pending.push(reader);
    }
  }

  /** Invalidates the whole cache if a shape function, a function's body or a setting has changed. */
  #dropIfStale(): void {
    const { shapes, library, requireShapeInferenceFns } = this.root;
    const revision = shapes.version + library.revision;
    const { evaluator } = this;
    if (
      revision === this.#revision &&
      requireShapeInferenceFns === this.#required &&
      evaluator === this.#evaluator
    )
      return;
    if (this.#revision !== undefined) {
      for (const op of this.root.operations) op.inferred = undefined;
      this.values = new ValueEvaluator(this);
      this.#calls = undefined;
    }
    this.#revision = revision;
    this.#required = requireShapeInferenceFns;
    this.#evaluator = evaluator;
  }
}
