import { encodeHandleData, type HandleData } from '@tensorweave/handle-data';
import type { Tensor } from '@tensorweave/tensor';
import { checkGraphTensor, type GraphTensor, isGraphTensor } from '../graph-tensor.js';

/** A tensor's handle data as TensorFlow serializes it; no bytes if it has none. */
export function resourceHandleShapeAndType(
  tensor: GraphTensor | (Tensor & { readonly handleData: HandleData }),
): Uint8Array {
  // The handle of a variable is a value, and carries its own.
  if (!isGraphTensor(tensor) && tensor?.handleData) return encodeHandleData(tensor.handleData);
  const { handleData } = checkGraphTensor(tensor);
  if (!handleData) return new Uint8Array(0);
  if ((tensor as GraphTensor).original.declared?.handleData) return encodeHandleData(handleData);
  // TensorFlow writes a full type for every entry that it infers, even an empty one.
  const type = { typeId: 'TFT_UNSET', args: [] } as const;
  const shapeAndType = handleData.shapeAndType.map((entry) => ({ ...entry, type: entry.type ?? type }));
  return encodeHandleData({ ...handleData, shapeAndType });
}
