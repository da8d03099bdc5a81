// Ops that work element by element.
import { type HandleData, mergeHandleData } from '@tensorweave/handle-data';
import { canBroadcast } from '@tensorweave/op-defs';
import { TensorShape } from '@tensorweave/tensor';
import { broadcastShape, unchangedShape } from '../common.js';
import type { InferenceContext } from '../context.js';
import type { ShapeFunction, ShapeTable } from '../shape-function.js';
import { broadcastShapes, mergeShapes, withMinRank } from '../vocabulary.js';

/**
 * Without `incompatible_shape_error`, operands that do not broadcast give a scalar. Like TensorFlow, we take two
 * unknown dims to fit: Python's `==` sets that attr, and comparing two batches would otherwise lose their rank.
 */
const equality: ShapeFunction<{ incompatible_shape_error: boolean }> = (c) => {
  const [x, y] = [c.input(0).dims, c.input(1).dims];
  if (c.attrs.incompatible_shape_error || !x || !y || canBroadcast(x, y)) return broadcastShape(c);
  const couldBroadcast = canBroadcast(
    x.map((dim) => dim ?? 1),
    y.map((dim) => dim ?? 1),
  );
  return [couldBroadcast ? TensorShape.UNKNOWN : TensorShape.SCALAR];
};

/** What the two choices of a `Select` point at, if that is known of both. */
function chosenHandleData(c: InferenceContext<unknown>): HandleData | undefined {
  const [onTrue, onFalse] = [c.handleData(1), c.handleData(2)];
  return onTrue && onFalse && mergeHandleData(onTrue, onFalse);
}

export const elementwiseShapes: ShapeTable = {
  Abs: unchangedShape,
  Neg: unchangedShape,
  Sign: unchangedShape,
  Square: unchangedShape,
  Reciprocal: unchangedShape,
  Inv: unchangedShape,
  Sqrt: unchangedShape,
  Rsqrt: unchangedShape,
  Ceil: unchangedShape,
  Floor: unchangedShape,
  Round: unchangedShape,
  Rint: unchangedShape,
  Exp: unchangedShape,
  Expm1: unchangedShape,
  Log: unchangedShape,
  Log1p: unchangedShape,
  Sigmoid: unchangedShape,
  Erf: unchangedShape,
  Erfc: unchangedShape,
  Sin: unchangedShape,
  Cos: unchangedShape,
  Tan: unchangedShape,
  Asin: unchangedShape,
  Acos: unchangedShape,
  Atan: unchangedShape,
  Sinh: unchangedShape,
  Cosh: unchangedShape,
  Tanh: unchangedShape,
  Asinh: unchangedShape,
  Acosh: unchangedShape,
  Atanh: unchangedShape,
  IsFinite: unchangedShape,
  IsInf: unchangedShape,
  IsNan: unchangedShape,
  LogicalNot: unchangedShape,
  Cast: unchangedShape,
  ClipByValue: unchangedShape,
  ReciprocalGrad: unchangedShape,
  InvGrad: unchangedShape,
  SqrtGrad: unchangedShape,
  RsqrtGrad: unchangedShape,
  SigmoidGrad: unchangedShape,
  TanhGrad: unchangedShape,

  Add: broadcastShape,
  AddV2: broadcastShape,
  Sub: broadcastShape,
  Mul: broadcastShape,
  Div: broadcastShape,
  RealDiv: broadcastShape,
  TruncateDiv: broadcastShape,
  FloorDiv: broadcastShape,
  Mod: broadcastShape,
  TruncateMod: broadcastShape,
  FloorMod: broadcastShape,
  Pow: broadcastShape,
  Atan2: broadcastShape,
  Maximum: broadcastShape,
  Minimum: broadcastShape,
  SquaredDifference: broadcastShape,
  DivNoNan: broadcastShape,
  MulNoNan: broadcastShape,
  Xdivy: broadcastShape,
  Xlogy: broadcastShape,
  Xlog1py: broadcastShape,
  Less: broadcastShape,
  LessEqual: broadcastShape,
  Greater: broadcastShape,
  GreaterEqual: broadcastShape,
  LogicalAnd: broadcastShape,
  LogicalOr: broadcastShape,
  Equal: equality,
  NotEqual: equality,
  ApproximateEqual: (c) => [mergeShapes(c.inputs)],

  AddN(c) {
    const known = c.inputs.flatMap((_, i) => c.handleData(i) ?? []);
    const handleData = known.length > 0 ? known.reduce((a, b) => mergeHandleData(a, b)) : undefined;
    return [{ shape: mergeShapes(c.inputs), handleData }];
  },

  Select(c) {
    const [condition, onTrue, onFalse] = c.inputs;
    let shape = onTrue.merge(onFalse);
    if (condition.rank === 1) {
      const dims = withMinRank(shape, 1, 'the choices for a vector condition');
      shape = shape.merge(dims?.with(0, condition.dim(0)) ?? null);
    } else if (condition.rank !== 0) {
      shape = shape.merge(condition);
    }
    return [{ shape, handleData: chosenHandleData(c) }];
  },

  SelectV2: (c) => [{ shape: c.inputs.reduce(broadcastShapes), handleData: chosenHandleData(c) }],
};
