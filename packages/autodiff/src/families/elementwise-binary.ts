// Arithmetic on two tensors that broadcast.
import { isComplex } from '@tensorweave/tensor';
import { mul, neg, sub, type TensorHandle } from '@tensorweave/unified-api';
import { type Gradient, type GradientTable, NOT_DIFFERENTIABLE } from '../gradient.js';
import { binary, type PartialGradient } from '../support/elementwise.js';
import { dtypeOf, keepWhere, run, scalarLike, zeroWhere } from '../support/ops.js';
import { unbroadcast } from '../support/shapes.js';

const same: PartialGradient = (dz) => dz;

/** -x / y² is taken as two divisions, since y² may overflow. */
function quotient(op: 'RealDiv' | 'DivNoNan'): Gradient<unknown> {
  const divide = (x: TensorHandle, y: TensorHandle): TensorHandle => run(op, [x, y]);
  return binary(
    (dz, _, y) => divide(dz, y),
    (dz, x, y) => mul(dz, divide(divide(neg(x), y), y)),
  );
}

/** A tie goes to `x`. */
function choice(picksX: 'GreaterEqual' | 'LessEqual'): Gradient<unknown> {
  return binary(
    (dz, x, y) => keepWhere(run(picksX, [x, y]), dz),
    (dz, x, y) => zeroWhere(run(picksX, [x, y]), dz),
  );
}

/** The logarithm of `x`, and 0 where it has none. */
function logOrZero(x: TensorHandle): TensorHandle {
  const hasLog = run(isComplex(dtypeOf(x)) ? 'NotEqual' : 'Greater', [x, scalarLike(0, x)]);
  return run('Log', [run('SelectV2', [hasLog, x, scalarLike(1, x)])]);
}

export const elementwiseBinaryGradients: GradientTable = {
  Add: binary(same, same),
  AddV2: binary(same, same),
  AddN: ({ dy, inputs }) => inputs.map(() => dy),
  Sub: binary(same, (dz) => neg(dz)),
  Mul: binary(
    (dz, _, y) => mul(dz, y),
    (dz, x) => mul(x, dz),
  ),
  Div: quotient('RealDiv'),
  RealDiv: quotient('RealDiv'),
  DivNoNan: quotient('DivNoNan'),
  FloorDiv: NOT_DIFFERENTIABLE,
  FloorMod: binary(same, (dz, x, y) => mul(dz, neg(run('FloorDiv', [x, y])))),
  Maximum: choice('GreaterEqual'),
  Minimum: choice('LessEqual'),
  Pow: binary(
    (dz, x, y) => mul(mul(dz, y), run('Pow', [x, sub(y, 1)])),
    (dz, x, _, z) => mul(mul(dz, z), logOrZero(x)),
  ),

  SquaredDifference({ dy, inputs: [x, y] }) {
    const byX = mul(mul(dy, 2), sub(x, y));
    return [() => unbroadcast(byX, x), () => neg(unbroadcast(byX, y))];
  },
};
