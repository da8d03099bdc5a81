// Structural equality of programs, so that plans for different shapes can share a part that does not depend on them.
import { sameAttrs } from '@tensorweave/graph-core';
import type { Tensor } from '@tensorweave/tensor';
import type { Program, Value } from '../program.js';
import { sameConstant } from './eliminate-common-subexpressions.js';

export const sameIfAny = (a: Tensor | undefined, b: Tensor | undefined): boolean =>
  a && b ? sameConstant(a, b) : a === b;

/** Whether the two compute the same from the same ops. The dims that are known of their values do not count. */
export function sameProgram(a: Program, b: Program): boolean {
  if (a === b) return true;
  const twins = new Map<Value, Value>();
  const pairUp = (ours: readonly Value[], theirs: readonly Value[]): boolean =>
    ours.length === theirs.length &&
    ours.every((value, i) => twins.set(value, theirs[i]) && sameIfAny(value.ifLive, theirs[i].ifLive));
  const same = (ours: readonly Value[], theirs: readonly Value[]): boolean =>
    ours.length === theirs.length &&
    ours.every((value, i) =>
      value.constant ? sameIfAny(value.constant, theirs[i].constant) : twins.get(value) === theirs[i],
    );
  return (
    a.nodes.length === b.nodes.length &&
    pairUp(a.inputs, b.inputs) &&
    a.nodes.every(({ source, name, op, attrs, effect, inputs, guards, outputs }, i) => {
      const other = b.nodes[i];
      const isSameOp =
        source === other.source && name === other.name && op === other.op && effect === other.effect;
      return (
        isSameOp &&
        (attrs === other.attrs || sameAttrs(attrs, other.attrs)) &&
        same(inputs, other.inputs) &&
        same(guards, other.guards) &&
        pairUp(outputs, other.outputs)
      );
    }) &&
    same(a.outputs, b.outputs)
  );
}
