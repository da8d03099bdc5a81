// The ops that run functions of the graph's library.
import type { Operation } from '@tensorweave/graph-core';
import type { FunctionRef } from '@tensorweave/op-defs';
import { CALL } from '../program.js';

export interface Callees {
  /** The program op that runs them: a call, `If`, `Case` or `While`. */
  readonly op: string;
  readonly functions: readonly FunctionRef[];
}

export function calleesOf({ type, attrs, graph }: Operation): Callees | undefined {
  switch (type) {
    case 'PartitionedCall':
    case 'StatefulPartitionedCall':
      return { op: CALL, functions: [attrs.f as FunctionRef] };
    case 'If':
    case 'StatelessIf':
      return { op: 'If', functions: [attrs.then_branch, attrs.else_branch] as FunctionRef[] };
    case 'Case':
    case 'StatelessCase':
      return { op: 'Case', functions: attrs.branches as FunctionRef[] };
    case 'While':
    case 'StatelessWhile':
      return { op: 'While', functions: [attrs.cond, attrs.body] as FunctionRef[] };
    default:
      return !graph.ops.has(type) && graph.getFunction(type, attrs)
        ? { op: CALL, functions: [{ name: type, attrs }] }
        : undefined;
  }
}
