// The ops that run functions of the graph's library.
import { functionalKindOf, functionRefsOf, type Operation } from '@tensorweave/graph-core';
import type { FunctionRef } from '@tensorweave/op-defs';
import { CALL } from '../program.js';

export interface Callees {
  /** The program op that runs them: a call, `If`, `Case` or `While`. */
  readonly op: string;
  readonly functions: readonly FunctionRef[];
}

export function calleesOf(op: Operation): Callees | undefined {
  const kind = functionalKindOf(op);
  return kind && { op: kind === 'call' ? CALL : kind, functions: functionRefsOf(op).map(({ ref }) => ref) };
}
