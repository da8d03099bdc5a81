// Constant folding: computes now what depends only on constants and on known shapes.

import {
  type BareGraph,
  evaluatorOf,
  type GraphTensor,
  knownShape,
  MAX_GROWTH_ELEMENTS,
  type Operation,
  tryEvaluateConstant,
} from '@tensorweave/graph-core';
import { isTensorweaveError, type Tensor } from '@tensorweave/tensor';
import { isPure } from '../effects.js';
import { pattern } from '../pattern.js';
import { type Replacement, type RewriteOptions, rewrite, standardRule } from '../rewrite.js';
import type { Site } from '../site.js';
import { isConstant, isIdentity, standardOp, typeThatMeans } from '../standard-ops.js';

const elementsIn = (values: readonly { readonly size: number | null }[]): number =>
  values.reduce((sum, { size }) => sum + (size ?? 0), 0);

const isFoldable = (op: Operation): boolean =>
  op.inputs.length > 0 &&
  op.inputs.every((input) => isConstant(input.op)) &&
  op.outputCount > 0 &&
  op.tensors.every(({ dtype }) => dtype !== 'resource' && dtype !== 'variant') &&
  !isIdentity(op) &&
  isPure(op);

/** An op that fails is left in place: it may be on a path that never runs. */
function unlessRefused(
  compute: () => readonly (Tensor | undefined)[] | undefined,
): readonly Tensor[] | undefined {
  try {
    const values = compute();
    return values?.every((value) => value !== undefined) ? values : undefined;
  } catch (error) {
    if (isTensorweaveError(error)) return undefined;
    throw error;
  }
}

function foldOp(site: Site): Replacement {
  const { op } = site;
  const sources = op.inputs.map((input) => input.op);
  if (sources.some((source) => site.isKept(source))) return undefined;
  const inputs = sources.map(({ attrs }) => attrs.value as Tensor);
  const limit = elementsIn(inputs) + MAX_GROWTH_ELEMENTS;
  if (elementsIn(op.tensors.map(knownShape)) > limit) return undefined;
  const evaluator = evaluatorOf(site.setting.root);
  const values = unlessRefused(() => evaluator?.(op, inputs) ?? op.tensors.map(tryEvaluateConstant));
  if (!values || elementsIn(values) > limit) return undefined;
  site.waitFor(sources.flatMap(({ controlInputs }) => controlInputs));
  return values.map((value) => site.constant(value));
}

/** A function may be called with other shapes than it was traced with, so those in its body are not trusted. */
function foldShape(x: GraphTensor, site: Site): Replacement {
  const { op } = site;
  if (op.graph.bodyOf.length > 0 || !typeThatMeans(op.graph, 'Const')) return undefined;
  const values = unlessRefused(() => op.tensors.map(tryEvaluateConstant));
  if (!values) return undefined;
  site.waitFor(site.anchorOf(x));
  return values.map((value) => site.constant(value));
}

/**
 * Replaces ops on constants, and shapes that are known, by constants. It computes with the graph's evaluator, and
 * without one folds only the integer arithmetic of shapes. Gives the number of ops that it folded.
 */
export function foldConstants(graph: BareGraph, options?: RewriteOptions): number {
  const { any, constant, oneOf } = pattern;
  const measure = oneOf(
    standardOp(['Shape', 'Size', 'Rank'], [any('x')]),
    standardOp('StridedSlice', [standardOp('Shape', [any('x')]), constant(), constant(), constant()]),
  );
  const rules = [
    standardRule(pattern.op(null, null, { where: isFoldable }), (_, site) => foldOp(site)),
    standardRule(measure, ({ x }, site) => foldShape(x, site)),
  ];
  return rewrite(graph, rules, options);
}
