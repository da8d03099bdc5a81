// Names a value in an error message.
import { isTensor, type Tensor } from './tensor.js';

export const GRAPH_TENSOR_TAG: unique symbol = Symbol.for('tensorweave.graphTensor');

const MAX_QUOTED_LENGTH = 80;

/** @internal */
export function describe(value: unknown): string {
  if (typeof value === 'function') return 'a function';
  if (typeof value === 'string') return JSON.stringify(value.slice(0, MAX_QUOTED_LENGTH));
  if (typeof value !== 'object' || value === null) return String(value);
  if (isTensor(value) || GRAPH_TENSOR_TAG in value) {
    const { dtype, shape } = value as Tensor;
    return `a ${dtype} tensor of shape ${shape}`;
  }
  if (Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value))
    return `an array of length ${value.length}`;
  return `an instance of ${value.constructor?.name ?? 'Object'}`;
}
