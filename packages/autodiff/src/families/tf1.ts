// TensorFlow 1's conditionals, references and tensor arrays. Its loops become While ops before they are differentiated.
import { TensorweaveError } from '@tensorweave/tensor';
import { add, equal, type TensorHandle } from '@tensorweave/unified-api';
import type { Gradient, GradientContext, GradientTable } from '../gradient.js';
import { dtypeOf, run, runAll, scalarLike } from '../support/ops.js';
import { variableShapeOf, zerosLike } from '../support/shapes.js';

/** Takes the gradient of the branch that ran, which is zeros if that branch did not use the input. */
const ofSwitch: Gradient<unknown> = ({ dys, inputs: [x, predicate] }) => {
  const [given] = dys.filter((dy) => dy !== null);
  const zeros = (): TensorHandle =>
    x.dtype === 'resource' ? run('Fill', [variableShapeOf(x), scalarLike(0, given)]) : zerosLike(x);
  return run(
    'Merge',
    dys.map((dy, side) => runAll('Switch', [dy ?? zeros(), predicate])[side]),
  );
};

/** Only the input that arrived gets a live gradient, so the gradients of the other branches do not run. */
const ofMerge: Gradient<unknown> = ({ dy, inputs, outputs: [, arrived] }) =>
  inputs.map((_, i) => () => runAll('Switch', [dy, equal(arrived, i)])[1]);

const ofLoop: Gradient<unknown> = () => {
  throw new TensorweaveError(
    'UNIMPLEMENTED',
    'a TensorFlow 1 loop has a gradient only as a whole: use gradients() on its results, or call it as a function',
  );
};

/** The handle of the array that collects the gradients of the op's array in this pass, once `flow` is there. */
const gradientArray = (
  { inputs: [handle], pass }: GradientContext<unknown>,
  flow: TensorHandle,
): TensorHandle => run('TensorArrayGradV3', [handle, flow], { source: pass });

/** A read's gradient is a write. Its flow is the gradient of the read's own, which is the last input. */
function ofRead(
  write: (c: GradientContext<unknown>, array: TensorHandle, flow: TensorHandle) => TensorHandle,
): Gradient<unknown> {
  return (c) => {
    const last = c.inputs.length - 1;
    return c.inputs.map((flow, i) => (i === last ? write(c, gradientArray(c, flow), flow) : null));
  };
}

/** The gradient array, and a flow that waits for the op's write and for the gradients of all later reads. */
function afterWrite(c: GradientContext<unknown>): [array: TensorHandle, flow: TensorHandle] {
  const flow = add(c.dy, c.outputs[0]);
  return [gradientArray(c, flow), flow];
}

/** A write's gradient is a read. */
function ofWrite(read: 'TensorArrayReadV3' | 'TensorArrayGatherV3'): Gradient<unknown> {
  return (c) => {
    const [, where, value] = c.inputs;
    const byValue = (): TensorHandle => {
      const [array, flow] = afterWrite(c);
      return run(read, [array, where, flow], { dtype: dtypeOf(value) });
    };
    return [null, null, byValue, c.dy];
  };
}

export const tf1Gradients: GradientTable = {
  Switch: ofSwitch,
  RefSwitch: ofSwitch,
  Merge: ofMerge,
  RefMerge: ofMerge,
  RefIdentity: ({ dy }) => dy,

  Enter: ofLoop,
  RefEnter: ofLoop,
  Exit: ofLoop,
  RefExit: ofLoop,
  NextIteration: ofLoop,
  RefNextIteration: ofLoop,

  TensorArrayReadV3: ofRead(({ dy, inputs: [, index] }, array, flow) =>
    run('TensorArrayWriteV3', [array, index, dy, flow]),
  ),
  TensorArrayGatherV3: ofRead(({ dy, inputs: [, indices] }, array, flow) =>
    run('TensorArrayScatterV3', [array, indices, dy, flow]),
  ),
  TensorArrayConcatV3: ofRead(({ dy, outputs: [, lengths] }, array, flow) =>
    run('TensorArraySplitV3', [array, dy, lengths, flow]),
  ),

  TensorArrayWriteV3: ofWrite('TensorArrayReadV3'),
  TensorArrayScatterV3: ofWrite('TensorArrayGatherV3'),
  TensorArraySplitV3: (c) => [
    null,
    () => run('TensorArrayConcatV3', afterWrite(c), { dtype: dtypeOf(c.inputs[1]) }),
    null,
    c.dy,
  ],
};
