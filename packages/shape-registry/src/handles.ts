// What shape functions say of handles, and ask of them.
import type { HandleData, ShapeAndTypeLike } from '@tensorweave/handle-data';
import { createHandleData } from '@tensorweave/handle-data';
import { type GraphDType, invalidArgument, TensorShape } from '@tensorweave/tensor';
import type { TensorFacts } from './context.js';

/** A scalar handle to these tensors. */
export function handleTo(...entries: ShapeAndTypeLike[]): TensorFacts {
  return { shape: TensorShape.SCALAR, handleData: createHandleData(entries) };
}

/** The shape of the first tensor behind a handle, which must be of `dtype` if that is given. `what` names its owner. */
export function heldShape(
  data: HandleData | undefined,
  dtype?: GraphDType,
  what = 'the variable',
): TensorShape {
  const entry = data?.shapeAndType[0];
  if (entry && dtype && entry.dtype !== dtype && entry.dtype !== 'unknown' && dtype !== 'unknown') {
    throw invalidArgument(`${what} holds ${entry.dtype}, not ${dtype}`);
  }
  return entry?.shape ?? TensorShape.UNKNOWN;
}

/** When the first tensor behind a handle is a handle too, the later entries describe what that one points at. */
export function innerHandleData(data: HandleData | undefined): HandleData | undefined {
  return data && data.shapeAndType.length > 1
    ? { isSet: true, shapeAndType: data.shapeAndType.slice(1) }
    : undefined;
}
