// Shapes to and from TensorShapeProto.
import { int64ToNumber, type MessageInit, type TensorShapeProto } from '@tensorweave/protos';
import { type ShapeLike, TensorShape } from '@tensorweave/tensor';

/** An absent message is a scalar, as in TensorFlow. */
export function shapeFromProto(proto: MessageInit<TensorShapeProto> | null | undefined): TensorShape {
  if (proto?.unknownRank) return TensorShape.UNKNOWN;
  return proto?.dim?.length
    ? new TensorShape(proto.dim.map((dim) => int64ToNumber(dim.size ?? 0)))
    : TensorShape.SCALAR;
}

/** The fields of a shape's message, for `encodeMessage`. */
export function shapeToProto(shape: ShapeLike): MessageInit<TensorShapeProto> {
  const { dims } = TensorShape.from(shape);
  return dims ? { dim: dims.map((size) => ({ size: size ?? -1 })) } : { unknownRank: true };
}
