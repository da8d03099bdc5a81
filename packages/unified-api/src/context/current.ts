// Which context is current, and the scopes that change it.
import type { Graph } from '@tensorweave/graph-core';
import { invalidArgument } from '@tensorweave/tensor';
import { callSynchronous } from '../synchronous.js';
import { describe, type Symbolic } from '../values.js';
import { ExecutionContext } from './context.js';
import { GraphContext } from './graph-context.js';
import { ImmediateContext } from './immediate.js';
import { scope, within } from './scope.js';

export const defaultContext: ImmediateContext = new ImmediateContext();

/** Where op functions send their ops now. */
export function currentContext(): ExecutionContext {
  return scope.context ?? defaultContext;
}

/** The context of the graph that is being built by hand, if one is current. */
export function handBuiltContext(): GraphContext | undefined {
  const context = currentContext();
  return context instanceof GraphContext && context.name === undefined ? context : undefined;
}

/** Makes a context current, with no checks. A recorder does not follow ops into or out of a graph. */
export function enter<Result>(context: ExecutionContext, fn: () => Result): Result {
  const outer = currentContext();
  const isGraph = context instanceof GraphContext;
  const isSamePlace = isGraph
    ? outer instanceof GraphContext && outer.graph === context.graph
    : !outer.isTracing;
  const root = isGraph && context.name !== undefined ? scope.root : context;
  return within({ context, root, recorders: isSamePlace ? scope.recorders : [] }, fn);
}

/** Sends the ops that `fn` calls to `context`. `fn` must be synchronous. */
export function withContext<Result>(context: ExecutionContext, fn: () => Result): Result {
  if (!(context instanceof ExecutionContext)) {
    throw invalidArgument(`withContext takes an execution context, got ${describe(context)}`);
  }
  return enter(context, () => callSynchronous('withContext', fn));
}

/**
 * Adds the ops that `fn` calls to a hand-built or imported graph. `fn` must be synchronous.
 * As in any such graph, a session runs only the ops that its fetches and targets need.
 *
 * @example const y = withGraph(graph, () => relu(graph.getTensor('x:0')));
 */
export function withGraph<Result>(graph: Graph, fn: () => Result): Symbolic<Result> {
  if (typeof graph?.createOp !== 'function')
    throw invalidArgument(`withGraph takes a Graph, got ${describe(graph)}`);
  return enter(GraphContext.over(graph), () => callSynchronous('withGraph', fn)) as Symbolic<Result>;
}

/** Runs `fn` outside the functions being traced, and unseen by tapes: once and now, and not on every call. */
export function initScope<Result>(fn: () => Result): Result {
  return within({ context: scope.root, recorders: [] }, () => callSynchronous('initScope', fn));
}

/**
 * Puts the ops that `fn` adds to a graph or trace on a device, such as `/job:worker/task:1`; `null` is none.
 * A variable made in the scope remembers it. Devices matter to a cluster; local runs ignore them.
 */
export function device<Result>(name: string | null, fn: () => Result): Result {
  if (typeof name !== 'string' && name !== null) {
    throw invalidArgument(`a device must be a string such as '/device:CPU:0', got ${describe(name)}`);
  }
  return within({ device: name ?? '' }, () => callSynchronous('device', fn));
}
