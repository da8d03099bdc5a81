// Builds a While that counts down.
import type { GraphFunction } from '@tensorweave/graph-core';
import { sub, type TensorHandle } from '@tensorweave/unified-api';
import { run, runAll } from '../support/ops.js';
import { Draft, defineFunction, type Facts, scalarOf } from './draft.js';
import { haveState } from './state.js';

/** Gives the next state. It reaches a tensor from outside the loop through `outer`. */
export type Iteration = (
  index: TensorHandle,
  state: readonly TensorHandle[],
  outer: (x: TensorHandle) => TensorHandle,
) => readonly TensorHandle[];

/** The state after `iterate` has seen each index from `count - 1` down to 0. `facts` hold for it throughout. */
export function countDown(
  origin: GraphFunction,
  count: TensorHandle,
  start: readonly TensorHandle[],
  facts: readonly Facts[],
  iterate: Iteration,
): readonly TensorHandle[] {
  const draft = new Draft(origin, 'back');
  const remaining = draft.addParameter(scalarOf('int32'));
  const state = facts.map((known) => draft.addParameter(known));
  const captured = new Map<TensorHandle, TensorHandle>();
  const outer = (x: TensorHandle): TensorHandle => {
    if (!captured.has(x)) captured.set(x, draft.addParameter(x));
    return captured.get(x) as TensorHandle;
  };
  const body = draft
    .addOutputs(() => {
      const index = sub(remaining, 1);
      return [index, ...iterate(index, state, outer), ...captured.values()];
    })
    .finish();
  const cond = defineFunction(origin, 'back_test', body.inputs, ([left]) => [run('Greater', [left, 0])]);
  const results = runAll(
    haveState([body]) ? 'While' : 'StatelessWhile',
    [count, ...start, ...captured.keys()],
    {
      cond,
      body,
      output_shapes: body.inputs.map(({ shape }) => shape),
    },
  );
  return results.slice(1, 1 + start.length);
}
