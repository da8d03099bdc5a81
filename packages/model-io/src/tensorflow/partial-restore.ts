// Restores a model whose saver needs an op that has no kernel, such as that of a custom table: all but what it restores.
import type { GraphTensor, Operation } from '@tensorweave/graph-core';
import type { FunctionRef } from '@tensorweave/op-defs';
import { findMissingKernels } from '@tensorweave/runtime';
import type { Tensor } from '@tensorweave/tensor';
import { runOnce, type Setup } from '../model/setup.js';
import type { Unrestored } from '../model/variables.js';
import { isResourceOp, ungrouped } from '../model/walk.js';

/** Runs the steps that can run, and gives the inputs of the others. `unknown` are tensors that have no value. */
function runSteps(
  run: Setup,
  steps: readonly Operation[],
  unknown: ReadonlyMap<GraphTensor, readonly string[]> = new Map(),
): Map<GraphTensor, readonly string[]> {
  const { session, kernels, feeds } = run;
  const skipped = new Map<GraphTensor, readonly string[]>();
  const targets = steps.filter((step) => {
    const own = findMissingKernels(
      session.graph,
      { feeds: [...feeds.keys(), ...unknown.keys()], targets: [step] },
      kernels,
    );
    const missing = own.concat(step.inputs.flatMap((input) => unknown.get(input) ?? []));
    if (missing.length > 0) for (const input of step.inputs) skipped.set(input, missing);
    return missing.length === 0;
  });
  runOnce(run, targets);
  return skipped;
}

/** TensorFlow 2 restores in one function, whose steps are run one level down. */
function runCall(run: Setup, call: Operation): Map<GraphTensor, readonly string[]> {
  const { session, kernels, feeds, timeoutMs } = run;
  const fn = session.graph.getFunction((call.attrs.f as FunctionRef).name);
  if (fn?.inputs.length !== call.inputs.length) return runSteps(run, [call]);
  const values = new Map<string, Tensor>();
  const unknown = new Map<GraphTensor, readonly string[]>();
  for (const [i, input] of call.inputs.entries()) {
    const missing = findMissingKernels(
      session.graph,
      { feeds: [...feeds.keys()], fetches: [input] },
      kernels,
    );
    if (missing.length > 0) unknown.set(fn.inputs[i], missing);
    else values.set(fn.inputs[i].name, session.run([input], { feeds, timeoutMs })[0]);
  }
  const inner = {
    ...run,
    session: run.toolkit.createSession(fn.graph, { kernels, backend: 'reference' }),
    feeds: values,
  };
  const skipped = runSteps(inner, ungrouped(fn.controlOutputs), unknown);
  return new Map(
    fn.inputs.flatMap((input, i) => (skipped.has(input) ? [[call.inputs[i], skipped.get(input) ?? []]] : [])),
  );
}

export function restoreInPart(run: Setup, restoreOp: Operation): Unrestored {
  const skipped =
    restoreOp.type === 'StatefulPartitionedCall'
      ? runCall(run, restoreOp)
      : runSteps(run, ungrouped([restoreOp]));
  return new Map([...skipped].flatMap(([{ op }, missing]) => (isResourceOp(op) ? [[op, missing]] : [])));
}
