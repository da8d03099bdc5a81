// Elementwise ops: a formula for each.
import type { OpName } from '@tensorweave/op-defs';
import { type DType, sameDims, sizeOf } from '@tensorweave/tensor';
import type { Expr, Operation } from '../ir/expression.js';
import { constantFloats, regroup, type View } from '../ir/view.js';
import { type Lowering, type Lowerings, only } from './lowering.js';

const SELU_SCALE = 1.0507009873554805;
const SELU_SCALED_ALPHA = 1.7580993408473768;
const MAX_MULTIPLIED_POWER = 4;
/** More terms than this would not fit in registers. */
const MAX_SUMMED_AT_ONCE = 8;

export const square = (x: Expr): Expr => ['mul', x, x];
export const rsqrt = (x: Expr): Expr => ['div', 1, ['sqrt', x]];
export const leakyRelu = (x: Expr, alpha: Expr): Expr => ['select', ['less', 0, x], x, ['mul', x, alpha]];
export const prelu = (x: Expr, alpha: Expr): Expr => ['select', ['less', x, 0], ['mul', x, alpha], x];
const zeroWhereZero = (test: Expr, value: Expr): Expr => ['select', ['equal', test, 0], 0, value];
/** A function that maps -0 to -0, though its approximation gives 0. */
const keepingZero = (name: Operation, x: Expr): Expr => ['select', ['equal', x, 0], x, [name, x]];
export const indicator = (mask: Expr): Expr => ['and', mask, 1];

export const UNARY = {
  Abs: (x) => ['abs', x],
  Ceil: (x) => ['ceil', x],
  Cos: (x) => ['cos', x],
  Elu: (x) => ['select', ['less', x, 0], ['expm1', x], x],
  Erf: (x) => ['erf', x],
  Erfc: (x) => ['erfc', x],
  Exp: (x) => ['exp', x],
  Expm1: (x) => keepingZero('expm1', x),
  Floor: (x) => ['floor', x],
  Inv: (x) => ['div', 1, x],
  Log: (x) => ['log', x],
  Log1p: (x) => keepingZero('log1p', x),
  Neg: (x) => ['neg', x],
  Reciprocal: (x) => ['div', 1, x],
  Relu: (x) => ['atLeast', x, 0],
  Relu6: (x) => ['atMost', ['atLeast', x, 0], 6],
  Rint: (x) => ['round', x],
  Round: (x) => ['round', x],
  Rsqrt: rsqrt,
  Selu: (x) => ['select', ['less', x, 0], ['mul', ['expm1', x], SELU_SCALED_ALPHA], ['mul', x, SELU_SCALE]],
  Sigmoid: (x) => ['div', 1, ['add', 1, ['exp', ['neg', x]]]],
  Sign: (x) => ['select', ['less', 0, x], 1, ['select', ['less', x, 0], -1, x]],
  Sin: (x) => ['sin', x],
  Softplus: (x) => ['add', ['atLeast', x, 0], ['log1p', ['exp', ['neg', ['abs', x]]]]],
  Softsign: (x) => ['div', x, ['add', ['abs', x], 1]],
  Sqrt: (x) => ['sqrt', x],
  Square: square,
  Tan: (x) => ['div', ['sin', x], ['cos', x]],
  Tanh: (x) => ['tanh', x],
} satisfies { [Op in OpName]?: (x: Expr) => Expr };

const scalarOf = (view: View): number | undefined =>
  sizeOf(view.dims) === 1 ? constantFloats(view)?.[0] : undefined;

/** `Maximum` or `Minimum`: in one instruction, if an operand is known not to be NaN. */
function extremum(general: Operation, bounded: Operation): (x: View, y: View) => Expr {
  const isBound = (view: View): boolean => !Number.isNaN(scalarOf(view) ?? Number.NaN);
  return (x, y) => (isBound(y) ? [bounded, x, y] : isBound(x) ? [bounded, y, x] : [general, x, y]);
}

/** For an exponent that is a multiple of one half. */
function power(x: Expr, exponent: number): Expr {
  const isWhole = Number.isInteger(exponent);
  // A fractional power of -0 or -infinity is that of its magnitude.
  const base: Expr = isWhole
    ? x
    : ['select', ['equal', x, Number.NEGATIVE_INFINITY], ['abs', x], ['add', x, 0]];
  let product: Expr = isWhole ? base : ['sqrt', base];
  for (let left = Math.abs(exponent); left > 1; left--) product = ['mul', product, base];
  return exponent < 0 ? ['div', 1, product] : product;
}

export type Formulas = { [Op in OpName]?: (x: View, y: View) => Expr };

const BINARY: Formulas = {
  Add: (x, y) => ['add', x, y],
  AddV2: (x, y) => ['add', x, y],
  Div: (x, y) => ['div', x, y],
  DivNoNan: (x, y) => zeroWhereZero(y, ['div', x, y]),
  FloorDiv: (x, y) => ['floor', ['div', x, y]],
  Maximum: extremum('max', 'atLeast'),
  Minimum: extremum('min', 'atMost'),
  Mul: (x, y) => ['mul', x, y],
  MulNoNan: (x, y) => zeroWhereZero(y, ['mul', x, y]),
  Prelu: prelu,
  RealDiv: (x, y) => ['div', x, y],
  SquaredDifference: (x, y) => square(['sub', x, y]),
  Sub: (x, y) => ['sub', x, y],
  Xdivy: (x, y) => zeroWhereZero(x, ['div', x, y]),
  Xlog1py: (x, y) => zeroWhereZero(x, ['mul', x, UNARY.Log1p(y)]),
  Xlogy: (x, y) => zeroWhereZero(x, ['mul', x, ['log', y]]),
};

const reciprocalGradient = (y: Expr, dy: Expr): Expr =>
  zeroWhereZero(dy, ['mul', ['mul', ['neg', dy], y], y]);

/**
 * These do not broadcast. `x` is the input of the forward op, and `y` its output. For a function with a pole, a `dy`
 * of 0 gives 0 even there.
 */
const GRADIENTS: Formulas = {
  EluGrad: (dy, y) => ['select', ['less', y, 0], ['mul', dy, ['add', y, 1]], dy],
  InvGrad: reciprocalGradient,
  ReciprocalGrad: reciprocalGradient,
  Relu6Grad: (dy, x) => ['mul', dy, indicator(['and', ['less', 0, x], ['less', x, 6]])],
  ReluGrad: (dy, x) => ['mul', dy, indicator(['less', 0, x])],
  RsqrtGrad: (y, dy) => zeroWhereZero(dy, ['mul', ['mul', ['mul', ['mul', dy, -0.5], y], y], y]),
  SeluGrad: (dy, y) => ['mul', dy, ['select', ['less', y, 0], ['add', y, SELU_SCALED_ALPHA], SELU_SCALE]],
  SigmoidGrad: (y, dy) => ['mul', ['mul', dy, y], ['sub', 1, y]],
  SoftplusGrad: (dy, x) => ['div', dy, ['add', 1, ['exp', ['neg', x]]]],
  SoftsignGrad: (dy, x) => ['div', dy, square(['add', ['abs', x], 1])],
  SqrtGrad: (y, dy) => zeroWhereZero(dy, ['div', ['mul', dy, 0.5], y]),
  TanhGrad: (y, dy) => ['mul', dy, ['sub', 1, square(y)]],
};

function lowerEach<Formula>(
  table: Record<string, Formula>,
  lower: (formula: Formula) => Lowering<unknown>,
): Lowerings {
  return Object.fromEntries(Object.entries(table).map(([op, formula]) => [op, lower(formula)]));
}

export const lowerFormulas = (table: Formulas): Lowerings =>
  lowerEach(
    table,
    (formula) =>
      (b, [x, y]) =>
        b.map(formula(x, y)),
  );

const haveSameDims = (views: readonly View[]): boolean =>
  views.every(({ dims }) => sameDims(dims, views[0].dims));

export const floatElementwise: Lowerings = {
  ...lowerFormulas({ ...UNARY, ...BINARY }),
  ...lowerEach(GRADIENTS, (formula) => (b, [x, y]) => {
    only(haveSameDims([x, y]));
    return b.map(formula(x, y));
  }),

  LeakyRelu: (b, [x], { alpha }) => b.map(leakyRelu(x, alpha)),
  LeakyReluGrad: (b, [dy, x], { alpha }) => {
    only(haveSameDims([dy, x]));
    return b.map(['select', ['less', 0, x], dy, ['mul', dy, alpha]]);
  },
  ClipByValue: (b, [x, low, high]) => {
    only([low, high].every((bound) => bound.dims.length === 0 || haveSameDims([x, bound])));
    return b.map(['atLeast', ['atMost', x, high], low]);
  },
  AddN: (b, terms) => {
    only(haveSameDims(terms));
    let total = terms[0];
    for (let next = 1; next < terms.length; next += MAX_SUMMED_AT_ONCE) {
      total = b.map(
        terms.slice(next, next + MAX_SUMMED_AT_ONCE).reduce<Expr>((sum, term) => ['add', sum, term], total),
      );
    }
    return total;
  },
  Pow: (b, [x, y], _, dims) => {
    const exponent = scalarOf(y) ?? Number.NaN;
    const isSimple =
      Number.isInteger(2 * exponent) && exponent !== 0 && Math.abs(exponent) <= MAX_MULTIPLIED_POWER;
    return isSimple ? b.map(power(x, exponent), dims) : b.map(['pow', x, y]);
  },
};

function comparison(float: Operation, int: Operation, isSwapped = false): Lowering<{ T: DType }> {
  return (b, [x, y], { T }) => b.map([T === 'float32' ? float : int, ...(isSwapped ? [y, x] : [x, y])]);
}

/** These are widened to int32 as they are copied in. */
const NARROW_INTEGERS = /^u?int(8|16)$/;

const CASTS: Record<string, ((x: Expr) => Expr) | undefined> = {
  'bool to float32': indicator,
  'bool to int32': (x) => ['intSub', 0, x],
  'float32 to bool': (x) => ['notEqual', x, 0],
  // As on x86, what is out of range gives the lowest integer, whose bits are those of -0.
  'float32 to int32': (x) => ['select', ['less', ['abs', x], 2 ** 31], ['floatToInt', x], -0],
  'int32 to bool': (x) => ['intNotEqual', x, 0],
  'int32 to float32': (x) => ['intToFloat', x],
  'int32 to int32': (x) => x,
};

/** Ops on masks and bits, and ops that make them. */
export const logical: Lowerings = {
  Equal: comparison('equal', 'intEqual'),
  NotEqual: comparison('notEqual', 'intNotEqual'),
  Less: comparison('less', 'intLess'),
  LessEqual: comparison('lessEqual', 'intLessEqual'),
  Greater: comparison('less', 'intLess', true),
  GreaterEqual: comparison('lessEqual', 'intLessEqual', true),
  IsNan: (b, [x]) => b.map(['notEqual', x, x]),
  IsInf: (b, [x]) => b.map(['equal', ['abs', x], Number.POSITIVE_INFINITY]),
  IsFinite: (b, [x]) => b.map(['less', ['abs', x], Number.POSITIVE_INFINITY]),
  LogicalAnd: (b, [x, y]) => b.map(['and', x, y]),
  LogicalOr: (b, [x, y]) => b.map(['or', x, y]),
  LogicalNot: (b, [x]) => b.map(['not', x]),
  BitwiseAnd: (b, [x, y]) => b.map(['and', x, y]),
  BitwiseOr: (b, [x, y]) => b.map(['or', x, y]),
  Bitcast: (b, [x], { T, type }) => {
    only(T !== 'bool' && type !== 'bool');
    return b.map(x);
  },
  SelectV2: (b, [mask, x, y]) => b.map(['select', mask, x, y]),
  // The condition is a scalar, has the dims of the operands, or picks along their first axis.
  Select: (b, [mask, x, y]) => {
    const rank = mask.dims.length;
    only(
      haveSameDims([x, y]) &&
        (rank <= 1 || rank === x.dims.length) &&
        sameDims(mask.dims, x.dims.slice(0, rank)),
    );
    return b.map([
      'select',
      regroup(
        mask,
        x.dims.map((_, axis) => mask.dims[axis] ?? 1),
      ),
      x,
      y,
    ]);
  },
  Cast: (b, [x], { SrcT, DstT }) => {
    if (SrcT === DstT) return x;
    const cast = CASTS[`${SrcT.replace(NARROW_INTEGERS, 'int32')} to ${DstT}`];
    only(cast);
    return b.map(cast(x));
  },
};
