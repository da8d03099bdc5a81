// What running an op does besides giving its outputs.

import type { Operation } from '@tensorweave/graph-core';
import { traitsOf } from '@tensorweave/op-defs';
import { Effect, type Value } from '../program.js';

export function effectOf(op: Operation, inputs: readonly Value[]): Effect {
  const { def } = op;
  if (!def) return Effect.WritesVariables;
  // TensorFlow does not mark the ops on TF1 variables as stateful.
  if (!def.isStateful && !def.inputs.some((arg) => arg.isRef)) return Effect.None;
  const mayWrite = inputs.some(({ dtype }) => dtype === 'resource') && !traitsOf(op).effect;
  return mayWrite ? Effect.WritesVariables : Effect.Ordered;
}
