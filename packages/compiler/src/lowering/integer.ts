// Arithmetic on int32, which wraps around as in TensorFlow. The literal 0 is the integer too, and a true mask is -1.
import type { Expr } from '../ir/expression.js';
import { type Formulas, lowerFormulas } from './elementwise.js';
import type { Lowering, Lowerings } from './lowering.js';

/** Shrinks a float32 quotient by more than rounding can have added to it. */
const JUST_UNDER_ONE = 1 - 2 ** -20;

const add = (x: Expr, y: Expr): Expr => ['intAdd', x, y];
const negate = (x: Expr): Expr => ['intSub', 0, x];
const square = (x: Expr): Expr => ['intMul', x, x];
const isNegative = (x: Expr): Expr => ['intLess', x, 0];
const differInSign = (x: Expr, y: Expr): Expr => ['intNotEqual', isNegative(x), isNegative(y)];
/** Unlike a magnitude, this never overflows. */
const minusAbs = (x: Expr): Expr => ['select', isNegative(x), x, negate(x)];
const remainder = (x: Expr, y: Expr, quotient: Expr): Expr => ['intSub', x, ['intMul', quotient, y]];

/**
 * Rounds toward zero. Vectors have no integer division, so it is estimated in float32, twice: the first estimate is
 * short by up to a few thousand, and that of what is left over by up to one. No remainder on the way overflows.
 */
function truncatedQuotient(x: Expr, y: Expr): Expr {
  const estimate = (n: Expr): Expr => [
    'floatToInt',
    ['mul', ['div', ['intToFloat', n], ['intToFloat', y]], JUST_UNDER_ONE],
  ];
  const rough = estimate(x);
  const near = add(rough, estimate(remainder(x, y, rough)));
  const isShort: Expr = ['intLessEqual', minusAbs(remainder(x, y, near)), minusAbs(y)];
  return add(near, ['select', differInSign(x, y), isShort, negate(isShort)]);
}

function flooredQuotient(x: Expr, y: Expr): Expr {
  const quotient = truncatedQuotient(x, y);
  return add(quotient, ['and', differInSign(x, y), ['intNotEqual', remainder(x, y, quotient), 0]]);
}

/** The ops that give a quotient, and its remainder. */
function division(quotientOf: (x: Expr, y: Expr) => Expr): Lowering<unknown>[] {
  return [false, true].map((isRemainder) => (b, [x, y]) => {
    b.check(['intNotEqual', y, 0]);
    const quotient = quotientOf(x, y);
    return b.map(isRemainder ? remainder(x, y, quotient) : quotient);
  });
}

const [Div, Mod] = division(truncatedQuotient);
const [FloorDiv, FloorMod] = division(flooredQuotient);

const FORMULAS: Formulas = {
  Abs: (x) => negate(minusAbs(x)),
  Add: add,
  AddV2: add,
  Maximum: (x, y) => ['select', ['intLess', x, y], y, x],
  Minimum: (x, y) => ['select', ['intLess', y, x], y, x],
  Mul: (x, y) => ['intMul', x, y],
  Neg: negate,
  Sign: (x) => ['intSub', isNegative(x), ['intLess', 0, x]],
  Square: square,
  SquaredDifference: (x, y) => square(['intSub', x, y]),
  Sub: (x, y) => ['intSub', x, y],
};

export const integerElementwise: Lowerings = {
  ...lowerFormulas(FORMULAS),
  Div,
  TruncateDiv: Div,
  FloorDiv,
  Mod,
  TruncateMod: Mod,
  FloorMod,
};
