// What running an op does besides giving its outputs.
import type { Operation } from '@tensorweave/graph-core';
import { Effect, type Value } from '../program.js';

/** Ops that take a resource and leave every variable as it is. Any other that takes one may write. */
const LEAVES_VARIABLES =
  /^(ReadVariableOp|VariableShape|VarIsInitializedOp|IsVariableInitialized|DisableCopyOnRead|ResourceGather|LookupTable|InitializeTable|TensorArray|Stack)/;

export function effectOf({ type, def }: Operation, inputs: readonly Value[]): Effect {
  if (!def) return Effect.WritesVariables;
  // TensorFlow does not mark the ops on TF1 variables as stateful.
  if (!def.isStateful && !def.inputs.some((arg) => arg.isRef)) return Effect.None;
  const mayWrite = inputs.some(({ dtype }) => dtype === 'resource') && !LEAVES_VARIABLES.test(type);
  return mayWrite ? Effect.WritesVariables : Effect.Ordered;
}
