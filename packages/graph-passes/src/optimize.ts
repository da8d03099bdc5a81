// All of the standard passes, in an order in which each prepares for the next.
import type { BareGraph } from '@tensorweave/graph-core';
import { eliminateCommonSubexpressions } from './passes/eliminate-common-subexpressions.js';
import { foldBatchNorms } from './passes/fold-batch-norms.js';
import { foldConstants } from './passes/fold-constants.js';
import { inlineFunctions } from './passes/inline-functions.js';
import { removeIdentities } from './passes/remove-identities.js';
import { keptIn, type RewriteOptions } from './rewrite.js';

/** How many times each pass applied. */
export interface OptimizeReport {
  readonly inlinedCalls: number;
  readonly removedIdentities: number;
  readonly foldedConstants: number;
  readonly foldedBatchNorms: number;
  readonly mergedDuplicates: number;
}

/**
 * Runs the standard passes in place until none applies, and removes what `keep` does not need.
 *
 * @example optimizeGraph(graph, { keep: ['x:0', 'y:0'] })
 */
export function optimizeGraph(graph: BareGraph, options: RewriteOptions = {}): OptimizeReport {
  // By name, since a kept op may be replaced by another of its name.
  const keep = [...keptIn(graph, options)].map(({ name }) => name);
  graph.prune(keep);
  const report = {
    inlinedCalls: inlineFunctions(graph, { keep }),
    removedIdentities: 0,
    foldedConstants: 0,
    foldedBatchNorms: 0,
    mergedDuplicates: 0,
  };
  const total = (): number => Object.values(report).reduce((sum, count) => sum + count);
  for (let before = -1; total() > before; ) {
    before = total();
    report.removedIdentities += removeIdentities(graph, { keep });
    report.foldedConstants += foldConstants(graph, { keep });
    report.foldedBatchNorms += foldBatchNorms(graph, { keep });
    report.mergedDuplicates += eliminateCommonSubexpressions(graph, { keep });
    graph.prune(keep);
  }
  return report;
}
