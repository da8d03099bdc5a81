// Runs the ops that restore, initialize and save a model.
import { currentName, findTensor, type Graph } from '@tensorweave/graph-core';
import type { KernelRegistry } from '@tensorweave/kernels';
import { findMissingKernels, type Session, type TargetRef } from '@tensorweave/runtime';
import { isTensorweaveError, type Tensor } from '@tensorweave/tensor';
import type { Toolkit } from './toolkit.js';

export interface Setup {
  readonly toolkit: Toolkit;
  readonly session: Session;
  readonly kernels: KernelRegistry;
  readonly feeds: ReadonlyMap<string, Tensor>;
  readonly timeoutMs: number;
}

/** Feeds by the names in a model's file, under the names that edits have left. */
export function currentFeeds(graph: Graph, feeds: ReadonlyMap<string, Tensor>): Map<string, Tensor> {
  const renamed = [...feeds].map(([name, value]) => [currentName(graph, name), value] as const);
  return new Map(renamed.filter(([name]) => graph.edits === 0 || findTensor(graph, name)));
}

/** Unlike `session.run`, this keeps no plan. */
export function runOnce({ session, feeds: given, timeoutMs }: Setup, targets: readonly TargetRef[]): void {
  const feeds = currentFeeds(session.graph, given);
  if (targets.length > 0)
    session.makeCallable({ feeds: [...feeds.keys()], targets })([...feeds.values()], { timeoutMs });
}

export function missingOpsOf({ session, kernels, feeds }: Setup, targets: readonly TargetRef[]): string[] {
  return findMissingKernels(
    session.graph,
    { feeds: [...currentFeeds(session.graph, feeds).keys()], targets },
    kernels,
  );
}

/** Whether `runOnce` failed for want of kernels, in which case it ran nothing. */
export function lacksKernels(error: unknown, setup: Setup, targets: readonly TargetRef[]): boolean {
  return (
    isTensorweaveError(error) && error.code === 'UNIMPLEMENTED' && missingOpsOf(setup, targets).length > 0
  );
}
