// Applies rules to a graph and to the functions that it calls, until none applies.

import {
  BareGraph,
  functionsCalledBy,
  type GraphTensor,
  isGraphTensor,
  Operation,
  operationOf,
  setFunctions,
  topologicalOrder,
} from '@tensorweave/graph-core';
import { checkNotNull, errorAt, invalidArgument } from '@tensorweave/tensor';
import { Inertness, isPure } from './effects.js';
import { checkPatterns, type Pattern } from './pattern.js';
import { isUnused, type RewriteSite, type Setting, Site } from './site.js';
import { isConstant } from './standard-ops.js';

/** What stands for the op's outputs, in order; those that nothing reads may be left off. `undefined` declines. */
export type Replacement = GraphTensor | readonly GraphTensor[] | undefined;

export interface Rule {
  readonly pattern: Pattern;
  /** @internal The standard passes use all of a site, and may give the one op that takes over. */
  replace(captures: never, site: Site): Replacement | Operation;
}

export interface RewriteOptions {
  /**
   * The tensors and ops that will be fed, fetched or run. They keep their names, and no rule looks through them.
   * By default, the ops that nothing uses keep their names.
   */
  readonly keep?: readonly (string | GraphTensor | Operation)[] | undefined;
}

/** Rules that go on for more rounds than this are taken to undo each other. */
const MAX_ROUNDS = 1000;

/**
 * A rule for `rewrite`: where `pattern` matches an op, `replace` gives what stands for its outputs.
 *
 * @example rule(pattern.op('Neg', [pattern.op('Neg', [pattern.any('x')])]), ({ x }) => x)
 */
export function rule<Captures extends object>(
  pattern: Pattern<Captures>,
  replace: (captures: Captures, site: RewriteSite) => Replacement,
): Rule {
  checkPatterns([pattern]);
  if (typeof replace !== 'function') throw invalidArgument(`a rule needs a function, got ${String(replace)}`);
  return { pattern, replace };
}

/** Applies the rules in place, in the graph and in its functions, until none applies. Gives how often one did. */
export function rewrite(graph: BareGraph, rules: readonly Rule[], options: RewriteOptions = {}): number {
  if (!Array.isArray(rules) || !rules.every((item) => item?.pattern))
    throw invalidArgument('expected an array of rules, as rule(pattern, replace) gives them');
  const setting = { root: graph, kept: keptIn(graph, options), inertness: new Inertness() };
  takeOverFunctions(graph);
  let count = 0;
  const graphs = new Set([graph]);
  for (const current of graphs) {
    for (const fn of current.bodyOf) for (const op of fn.controlOutputs) setting.kept.add(op);
    count += rewriteOne(current, rules, setting);
    for (const { fn } of current.operations.flatMap(functionsCalledBy)) {
      // A function with attrs has a body for each call, and is exported as it came.
      const isTemplate = current.library.get(fn.name)?.signature.attrs.length !== 0;
      if (!isTemplate && !fn.graph.finalized) graphs.add(fn.graph);
    }
  }
  return count;
}

/** The ops and tensors that the options say to keep. */
export function keptIn(graph: BareGraph, options: RewriteOptions): Setting['kept'] {
  if (!(graph instanceof BareGraph)) throw invalidArgument(`expected a Graph, got ${String(graph)}`);
  graph.checkEditable();
  const { keep } = checkNotNull(options);
  if (keep === undefined) return new Set(graph.bodyOf.length > 0 ? [] : graph.operations.filter(isUnused));
  if (!Array.isArray(keep)) throw invalidArgument(`"keep" must be an array of names, got ${String(keep)}`);
  return new Set(
    keep.flatMap((ref) => {
      const op = operationOf(graph, ref);
      if (isGraphTensor(ref)) return [op, ref.original];
      return typeof ref === 'string' && ref.includes(':') ? [op, graph.getTensor(ref)] : op;
    }),
  );
}

/** Copies the functions that other graphs may hold, which a rewrite must leave as they are. */
function takeOverFunctions(graph: BareGraph): void {
  const entries = [...graph.library.entries];
  if (graph.bodyOf.length === 0 && entries.some(({ home }) => home !== graph.library))
    setFunctions(graph, entries, new Set(entries));
}

/** Each round goes from inputs to outputs, and takes the ops that a rule adds next, so that most graphs need one. */
function rewriteOne(graph: BareGraph, rules: readonly Rule[], setting: Setting): number {
  let count = 0;
  for (let round = 0, before = -1; count > before; round++) {
    before = count;
    const pending = topologicalOrder(graph.operations)
      .map((op) => ({ op, depth: round }))
      .reverse();
    for (let next = pending.pop(); next; next = pending.pop()) {
      const { op, depth } = next;
      const added = op.isRemoved ? undefined : applyFirst(op, rules, setting);
      if (!added) continue;
      if (depth >= MAX_ROUNDS)
        throw invalidArgument(`the rules never finish: they still apply to ${op} after ${MAX_ROUNDS} rounds`);
      count++;
      for (const fresh of added.toReversed()) pending.push({ op: fresh, depth: depth + 1 });
    }
  }
  return count;
}

/** Gives the ops that were added, if a rule applied. */
function applyFirst(op: Operation, rules: readonly Rule[], setting: Setting): Operation[] | undefined {
  // A constant is the same on any device.
  const isOpen = (inner: Operation): boolean =>
    !setting.kept.has(inner) && isPure(inner) && (inner.device === op.device || isConstant(inner));
  for (const { pattern, replace } of rules) {
    for (const { captures, ops } of pattern.match(op, undefined, { captures: {}, ops: [], isOpen })) {
      const site = new Site(setting, ops);
      let isReplaced = false;
      try {
        const result = replace(captures as never, site);
        isReplaced = !!result && site.commit(result instanceof Operation ? result : [result].flat());
      } catch (cause) {
        throw errorAt(`cannot rewrite ${op}`, cause);
      } finally {
        if (!isReplaced && site.added.every(isUsedOnlyAmong(site.added))) site.discard();
      }
      if (isReplaced) return site.added;
    }
  }
  return undefined;
}

function isUsedOnlyAmong(ops: readonly Operation[]): (op: Operation) => boolean {
  const all = new Set(ops);
  return (op) => op.tensors.every(({ consumers }) => consumers.every((reader) => all.has(reader)));
}

/** `rule`, for the standard passes. */
export function standardRule<Captures extends object>(
  pattern: Pattern<Captures>,
  replace: (captures: Captures, site: Site) => Replacement | Operation,
): Rule {
  return { pattern, replace };
}
