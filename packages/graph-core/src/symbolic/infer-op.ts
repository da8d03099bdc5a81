// The facts of one op's outputs: its shape function decides what is a number, and the symbolic rules the rest.
import { isStandardOp, traitsOf } from '@tensorweave/op-defs';
import {
  broadcastShape,
  type InferenceNode,
  type InputFacts,
  inferOutputs,
  type ShapeFunction,
  type TensorFacts,
  unchangedShape,
  unknownShapes,
} from '@tensorweave/shape-registry';
import { isTensorweaveError, sizeOf, type Tensor } from '@tensorweave/tensor';
import type { BareGraph } from '../bare-graph.js';
import { evaluatorOf } from '../inference/evaluator.js';
import { ownRuleOf } from '../inference/values.js';
import type { Operation } from '../operation.js';
import type { Expr } from './expression.js';
import {
  constantOf,
  type Facts,
  factsOfConstant,
  isIntegral,
  isReal,
  MAX_ITEMS,
  plainShapeOf,
  toDim,
  toItem,
  valuesOf,
} from './facts.js';
import { attempt, type Rule, RuleContext, type RuleOutput } from './rule.js';
import { arrayRules } from './rules/array.js';
import { type ItemRule, itemRules } from './rules/items.js';
import { linalgRules } from './rules/linalg.js';
import { listRules } from './rules/lists.js';
import { broadcasting, mathRules, sameAsFirst } from './rules/math.js';
import { recordRules } from './rules/records.js';
import { sliceRules } from './rules/slices.js';
import { windowRules } from './rules/windows.js';

/** Ops on constants are run only up to this size: it is shapes that are wanted, not weights. */
const MAX_FOLDED_ELEMENTS = 1024;

let tables: { dims: ReadonlyMap<string, Rule>; items: ReadonlyMap<string, ItemRule> } | undefined;

function rules(): NonNullable<typeof tables> {
  const families = [arrayRules, sliceRules, mathRules, windowRules, listRules, linalgRules, recordRules];
  tables ??= {
    dims: new Map(families.flatMap((family) => Object.entries(family() as Record<string, Rule>))),
    items: new Map(Object.entries(itemRules())),
  };
  return tables;
}

/** The op of TensorFlow's that an op is; empty for any other. */
export const meaningOf = (op: Operation): string => (op.def && isStandardOp(op) ? op.type : '');

/** Throws if the op's inputs cannot be valid. */
export function inferOp(
  root: BareGraph,
  op: Operation,
  inputs: readonly Facts[],
  assumeNotEmpty: (size: Expr) => void,
): Facts[] {
  const type = meaningOf(op);
  const role = op.def?.standardType;
  if (role === 'Const') return [factsOfConstant(op.attrs.value as Tensor)];
  if (role === 'Identity') return [...inputs];
  const shapeFunction = root.shapes.entryFor(op) ?? root.shapes.defaultFunction ?? unknownShapes;
  const node = plainNode(op, inputs);
  const plain = inferOutputs(shapeFunction, node);
  const known = ownRuleOf(op)?.(
    node,
    op.tensors.map(({ dtype }, i) => ({ dtype, shape: plain[i].shape })),
  );
  const c = new RuleContext(op, inputs, assumeNotEmpty);
  const rule = rules().dims.get(type) ?? sharedRuleOf(shapeFunction);
  const refined = attempt(() => rule?.(c));
  const outputs = op.tensors.map((_, i) => {
    const value = known?.[i].value;
    return value ? factsOfConstant(value) : withItems(c, i, combine(plain[i], refined?.[i]));
  });
  return fold(root, op, inputs, outputs) ?? outputs;
}

/** Ops that share one of the common shape functions, a user's among them, need no rule of their own. */
function sharedRuleOf(shapeFunction: ShapeFunction): Rule | undefined {
  if (shapeFunction === unchangedShape) return sameAsFirst;
  return shapeFunction === broadcastShape ? broadcasting : undefined;
}

function plainNode(op: Operation, inputs: readonly Facts[]): InferenceNode {
  const plainInputs = inputs.map((facts, i): InputFacts => {
    const { dtype } = op.inputs[i];
    return {
      dtype,
      shape: plainShapeOf(facts),
      handleData: facts.handleData,
      value: () => constantOf(facts, dtype),
      partialValue: () => (facts.items && isIntegral(dtype) ? valuesOf(facts.items) : undefined),
    };
  });
  const outputCount = op.def && op.tensors.length;
  return {
    op: op.type,
    attrs: op.attrs,
    inputs: plainInputs,
    outputCount,
    certain: true,
  };
}

function combine(plain: TensorFacts | undefined, refined: RuleOutput | undefined): Facts {
  const [sizes, handleData] = [plain?.shape.dims ?? null, plain?.handleData];
  if (refined === null) return { dims: null };
  const [facts, dims] = refined && 'dims' in refined ? [refined, refined.dims] : [undefined, refined];
  const merged =
    sizes?.map((size, axis) => size ?? (dims?.length === sizes.length ? dims[axis] : null)) ?? dims;
  return { ...facts, dims: merged?.map(toDim) ?? null, handleData };
}

/** An integer that no rule gives is an unknown, so that all its readers at least agree on it. */
function withItems(c: RuleContext, index: number, facts: Facts): Facts {
  const { dtype } = c.op.tensors[index];
  if (facts.items || !(isIntegral(dtype) || isReal(dtype))) return facts;
  const dims = plainShapeOf(facts).knownDims;
  if (!dims || sizeOf(dims) > MAX_ITEMS) return facts;
  const result = attempt(() => rules().items.get(meaningOf(c.op))?.(c, { index, dims }));
  const { items, divisor } = result && 'divisor' in result ? result : { items: result, divisor: 1 };
  if (items?.length === sizeOf(dims) && divisor <= Number.MAX_SAFE_INTEGER)
    return { ...facts, items: items.map((item) => toItem(item, dtype)), divisor };
  return isIntegral(dtype)
    ? { ...facts, items: Array.from({ length: sizeOf(dims) }, () => toItem(null, dtype)) }
    : facts;
}

/** Constant folding by the graph's evaluator, for what the rules on items leave open. */
function fold(
  root: BareGraph,
  op: Operation,
  inputs: readonly Facts[],
  outputs: readonly Facts[],
): Facts[] | undefined {
  const isKnown = ({ constant, items }: Facts): boolean =>
    !!constant || !!items?.every(({ value }) => value !== null);
  const isSmall = (facts: Facts): boolean => (plainShapeOf(facts).size ?? Infinity) <= MAX_FOLDED_ELEMENTS;
  const { isPlaceholder, controlFlow } = traitsOf(op);
  const evaluator = evaluatorOf(root);
  if (!evaluator || op.def?.isStateful !== false || isPlaceholder || controlFlow || inputs.length === 0)
    return undefined;
  if (!inputs.every(isKnown) || outputs.every(isKnown) || ![...inputs, ...outputs].every(isSmall))
    return undefined;
  if (op.tensors.some(({ dtype }) => !isIntegral(dtype) && !isReal(dtype))) return undefined;
  try {
    return evaluator(
      op,
      inputs.map((facts, i) => constantOf(facts, op.inputs[i].dtype) as Tensor),
    )?.map(factsOfConstant);
  } catch (error) {
    // The op may be on a path that never runs.
    if (isTensorweaveError(error)) return undefined;
    throw error;
  }
}
