// Arithmetic that is cut off: at a zero operand, or at bounds. As in TensorFlow, no conjugates are taken.
import {
  add,
  greater,
  less,
  logicalOr,
  mul,
  neg,
  notEqual,
  square,
  type TensorHandle,
} from '@tensorweave/unified-api';
import type { Gradient, GradientTable } from '../gradient.js';
import { broadcasting } from '../support/broadcasting.js';
import { castTo, dtypeOf, keepWhere, run, zeroWhere } from '../support/ops.js';

/** For x f(y), which is 0 wherever x is. `slope` gives x f'(y). */
function zeroAtZero(
  op: 'Xdivy' | 'Xlogy' | 'Xlog1py',
  slope: (x: TensorHandle, y: TensorHandle) => TensorHandle,
): Gradient<unknown> {
  return broadcasting(
    (dz, x, y) => mul(run(op, [castTo(notEqual(x, 0), dtypeOf(x)), y]), dz),
    (dz, x, y) => mul(slope(x, y), dz),
  );
}

export const elementwiseGuardedGradients: GradientTable = {
  Xdivy: zeroAtZero('Xdivy', (x, y) => run('Xdivy', [neg(x), square(y)])),
  Xlogy: zeroAtZero('Xlogy', (x, y) => run('Xdivy', [x, y])),
  Xlog1py: zeroAtZero('Xlog1py', (x, y) => run('Xdivy', [x, add(y, 1)])),
  MulNoNan: broadcasting(
    (dz, _, y) => run('MulNoNan', [dz, y]),
    (dz, x) => run('MulNoNan', [x, dz]),
  ),

  // An element that lies on a bound keeps its gradient.
  ClipByValue: broadcasting(
    (dy, x, low, high) => zeroWhere(logicalOr(less(x, low), greater(x, high)), dy),
    (dy, x, low) => keepWhere(less(x, low), dy),
    (dy, x, _, high) => keepWhere(greater(x, high), dy),
  ),
};
