// Constant propagation and folding, on demand, for the shape functions that ask for an input's value.
import { type OpRules, standardTypeOf, traitsOf } from '@tensorweave/op-defs';
import type { InferenceNode, TensorFacts } from '@tensorweave/shape-registry';
import {
  type DType,
  errorAt,
  type GraphDType,
  isTensorweaveError,
  sameDims,
  type Tensor,
  type TensorShape,
  type TypedArray,
  tensor,
} from '@tensorweave/tensor';
import type { GraphTensor } from '../graph-tensor.js';
import type { Operation } from '../operation.js';
import { isBackEdge } from '../order.js';
import { type Walk, walkFrom } from '../walk.js';
import type { ShapeScope } from './scope.js';
import { type Items, SHAPE_READERS, VALUE_RULES } from './value-rules.js';

/** The whole value; or for a small integer tensor, those of its elements that are known; or neither. */
export interface KnownValue {
  readonly value?: Tensor | undefined;
  readonly items?: Items | undefined;
}

/** The rules of an op from `defineOps`. */
export interface OwnRules extends OpRules {
  evaluate?(node: InferenceNode, outputs: readonly { dtype: GraphDType; shape: TensorShape }[]): KnownValue[];
}

export const ownRuleOf = ({ def }: Operation): OwnRules['evaluate'] =>
  (def?.rules as OwnRules | undefined)?.evaluate;
/** The key of TensorFlow's value rules, under which an op of one's own finds none. */
const meaningOf = (op: Operation): string => standardTypeOf(op) ?? '';

/** Integer tensors up to this size are followed element by element. */
const MAX_ITEMS = 1024;
/** Inference neither computes nor reads a tensor with more elements. */
const MAX_ELEMENTS = 2 ** 20;

/** Once kernels have computed this many elements for one graph, only small results are computed. */
const ELEMENT_BUDGET = 2 ** 26;

const NOTHING: KnownValue = {};

/** Whether a stateless op's result still depends on a feed or on the path taken. */
function dependsOnRun(op: Operation): boolean {
  const { isPlaceholder, controlFlow } = traitsOf(op);
  return (
    isPlaceholder ||
    meaningOf(op) === 'FakeParam' ||
    (controlFlow !== undefined && controlFlow !== 'LoopCond')
  );
}

export function sameKnownValue(a: KnownValue, b: KnownValue): boolean {
  if (a.value && a.value === b.value) return true;
  const [left, right] = [a, b].map((known) => (known.value ? itemsOfValue(known.value) : known.items));
  if (a.value || b.value) return !!left && !!right && !left.includes(null) && sameDims(left, right);
  return left && right ? sameDims(left, right) : left === right;
}

const hasItems = (dtype: GraphDType): boolean => dtype === 'int32' || dtype === 'int64' || dtype === 'bool';

function itemsOfValue(value: Tensor): Items | undefined {
  if (!hasItems(value.dtype) || value.size > MAX_ITEMS) return undefined;
  return Array.from<number | bigint, number | null>(value.values as TypedArray, (item) =>
    representable(Number(item), value.dtype),
  );
}

/** An element that overflows is treated as unknown. */
function representable(item: number | null, dtype: GraphDType): number | null {
  if (item === null || !Number.isSafeInteger(item)) return null;
  return dtype === 'int32' && item !== (item | 0) ? null : item + 0;
}

/** Evaluates tensors whose shapes a scope has computed, each op at most once. */
export class ValueEvaluator implements Walk<Operation> {
  readonly #scope: ShapeScope;
  readonly #known = new Map<Operation, readonly KnownValue[]>();
  readonly #assumed = new Map<Operation, () => KnownValue>();

  #elementsComputed = 0;

  constructor(scope: ShapeScope) {
    this.#scope = scope;
  }

  of({ op, index }: GraphTensor): KnownValue {
    walkFrom(op, this);
    return this.#known.get(op)?.[index] ?? NOTHING;
  }

  smallValue(source: GraphTensor): Tensor | undefined {
    const { value } = this.of(source);
    return value && value.size <= MAX_ELEMENTS ? value : undefined;
  }

  /** The elements of a small integer tensor in row-major order, with null for each that is unknown. */
  items(source: GraphTensor): Items | undefined {
    const { value, items } = this.of(source);
    return items ?? (value && itemsOfValue(value));
  }

  /** Takes an op's value from `source`, when it is first needed, and not from its inputs. */
  assume(op: Operation, source: () => KnownValue): void {
    this.#assumed.set(op, source);
  }

  forget(op: Operation): void {
    this.#known.delete(op);
    this.#assumed.delete(op);
  }

  isDone(op: Operation): boolean {
    return this.#known.has(op);
  }

  dependencies(op: Operation): readonly Operation[] {
    if (!op.def || this.#assumed.has(op) || SHAPE_READERS.has(meaningOf(op))) return [];
    const { isIdentity, forwardsFirstInput } = traitsOf(op);
    if (forwardsFirstInput) return [op.inputs[0].op];
    const needsInputs = isIdentity || ownRuleOf(op) || this.#hasRule(op) || this.#canRun(op);
    return needsInputs ? op.inputs.filter((input) => !isBackEdge(input.op, op)).map((input) => input.op) : [];
  }

  visit(op: Operation): void {
    this.#known.set(op, this.#evaluate(op));
  }

  breakCycle([op]: readonly Operation[]): void {
    this.#known.set(op, []);
  }

  #evaluate(op: Operation): readonly KnownValue[] {
    const assumed = this.#assumed.get(op);
    if (assumed) return [assumed()];
    if (!op.def) return [];
    if (meaningOf(op) === 'Const') return [{ value: op.attrs.value as Tensor }];
    const { isIdentity, forwardsFirstInput } = traitsOf(op);
    if (isIdentity) return op.inputs.map((input) => this.of(input));
    if (forwardsFirstInput) return op.tensors.map(() => this.of(op.inputs[0]));
    const partial = this.#hasRule(op) ? this.#applyRule(op) : this.#applyOwnRule(op);
    if (partial?.every(({ value }) => value) || SHAPE_READERS.has(meaningOf(op))) return partial ?? [];
    return (this.#canRun(op) ? this.#run(op) : undefined) ?? partial ?? [];
  }

  #factsOf({ op, index }: GraphTensor): TensorFacts {
    return this.#scope.factsOf(op)[index];
  }

  #isSmallInteger(source: GraphTensor): boolean {
    return hasItems(source.dtype) && (this.#factsOf(source).shape.size ?? Infinity) <= MAX_ITEMS;
  }

  #hasRule(op: Operation): boolean {
    return (
      Object.hasOwn(VALUE_RULES, meaningOf(op)) && op.tensors.some((output) => this.#isSmallInteger(output))
    );
  }

  #applyRule(op: Operation): KnownValue[] {
    const { inputs, attrs } = op;
    const items = (index: number): Items | undefined =>
      this.items(inputs[index]) ??
      (this.#isSmallInteger(inputs[index])
        ? new Array(this.#factsOf(inputs[index]).shape.size).fill(null)
        : undefined);
    const facts = (index: number): TensorFacts => this.#factsOf(inputs[index]);
    return op.tensors.map((output, index) => {
      const { knownDims: dims, size } = this.#factsOf(output).shape;
      if (!dims || !this.#isSmallInteger(output)) return NOTHING;
      const result = VALUE_RULES[meaningOf(op)]({
        attrs,
        inputCount: inputs.length,
        items,
        facts,
        output: { index, dims, dtype: output.dtype },
      });
      if (result?.length !== size) return NOTHING;
      const checked = result.map((item) => representable(item, output.dtype));
      if (checked.includes(null)) return { items: checked };
      return {
        items: checked,
        value: tensor(checked as number[], { dtype: output.dtype as DType, shape: dims }),
      };
    });
  }

  #applyOwnRule(op: Operation): KnownValue[] | undefined {
    try {
      return ownRuleOf(op)?.(
        this.#scope.nodeOf(op),
        op.tensors.map((output) => ({ dtype: output.dtype, shape: this.#factsOf(output).shape })),
      );
    } catch (cause) {
      throw errorAt(String(op), cause, { fallback: 'INVALID_ARGUMENT' });
    }
  }

  #canRun(op: Operation): boolean {
    const { def, type, graph } = op;
    const maxSize = this.#elementsComputed < ELEMENT_BUDGET ? MAX_ELEMENTS : MAX_ITEMS;
    return (
      this.#scope.evaluator !== undefined &&
      def?.isStateful === false &&
      graph.ops.has(type) &&
      !dependsOnRun(op) &&
      !def.attrs.some((attr) => attr.kind === 'func') &&
      !def.inputs.some((arg) => arg.isRef) &&
      op.tensors.every(
        (output) =>
          output.dtype !== 'resource' &&
          output.dtype !== 'variant' &&
          (this.#factsOf(output).shape.size ?? 0) <= maxSize,
      )
    );
  }

  #run(op: Operation): KnownValue[] | undefined {
    const inputs = op.inputs.map((input) => this.smallValue(input));
    if (!inputs.every((input) => input !== undefined)) return undefined;
    const { evaluator } = this.#scope;
    try {
      const values = evaluator?.(op, inputs);
      for (const { size } of values ?? []) this.#elementsComputed += size;
      return values?.map((value) => ({ value }));
    } catch (error) {
      // The op may be on a path that never runs. If it does run, the runtime reports it.
      if (isTensorweaveError(error)) return undefined;
      throw error;
    }
  }
}
