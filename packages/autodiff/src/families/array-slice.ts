// Slices, joins and splits.
import { sub, type TensorHandle } from '@tensorweave/unified-api';
import type { GradientTable } from '../gradient.js';
import { castTo, dtypeOf, knownInts, run, runAll } from '../support/ops.js';
import { dimOf, positiveAxes, shapeOf } from '../support/shapes.js';

/** Cuts `dy` into the parts that were joined along `axis`. */
function unconcat(
  dy: TensorHandle,
  parts: readonly TensorHandle[],
  axis: TensorHandle,
): readonly TensorHandle[] {
  const known = knownInts(axis)?.[0];
  const sizes = parts.map((part) =>
    known === undefined ? run('GatherV2', [shapeOf(part), positiveAxes(axis, part), 0]) : dimOf(part, known),
  );
  return runAll('SplitV', [dy, run('Pack', sizes), castTo(axis, 'int32')], { num_split: parts.length });
}

const concat = (parts: readonly TensorHandle[], axis: TensorHandle): TensorHandle =>
  parts.length === 1 ? parts[0] : run('ConcatV2', [...parts, axis]);

export const arraySliceGradients: GradientTable = {
  ConcatV2: ({ dy, inputs, attrs: { N } }) => unconcat(dy, inputs.slice(0, N), inputs[N]),
  Concat: ({ dy, inputs: [axis, ...parts] }) => [null, ...unconcat(dy, parts, axis)],
  Split: ({ filledDys, inputs: [axis] }) => [null, concat(filledDys, axis)],
  SplitV: ({ filledDys, inputs: [, , axis] }) => concat(filledDys, axis),
  Pack: ({ dy, attrs: { N, axis } }) => runAll('Unpack', [dy], { num: N, axis }),
  Unpack: ({ filledDys, attrs: { axis } }) => run('Pack', filledDys, { axis }),

  Slice({ dy, inputs: [x, begin], outputs: [y] }) {
    const before = castTo(begin, 'int32');
    const after = sub(sub(shapeOf(x), shapeOf(y)), before);
    return run('Pad', [dy, run('Pack', [before, after], { axis: 1 })]);
  },

  StridedSlice: ({ dy, inputs: [x, begin, end, strides], attrs }) =>
    run('StridedSliceGrad', [shapeOf(x, dtypeOf(begin)), begin, end, strides, dy], attrs),

  StridedSliceGrad: ({ dy, inputs: [, begin, end, strides], attrs }) => [
    null,
    null,
    null,
    null,
    run('StridedSlice', [dy, begin, end, strides], attrs),
  ],
};
