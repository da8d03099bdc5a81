// If and Case differ only in how they name their branches.
import type { GraphFunction } from '@tensorweave/graph-core';
import type { AttrsLike, OpName } from '@tensorweave/op-defs';
import { haveState } from './state.js';

/** The type of an op that chooses among `branches` as one of type `like` does. */
export function branchType(like: string, branches: readonly GraphFunction[]): OpName {
  return `${haveState(branches) ? '' : 'Stateless'}${like.endsWith('If') ? 'If' : 'Case'}`;
}

export function branchAttrs(like: string, branches: readonly GraphFunction[]): AttrsLike {
  const Tout = branches[0].outputs.map(({ dtype }) => dtype);
  return like.endsWith('If')
    ? { Tout, then_branch: branches[0], else_branch: branches[1] }
    : { Tout, branches };
}
