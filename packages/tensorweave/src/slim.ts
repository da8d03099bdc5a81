// For programs that only run models. It has no op functions, and fetches only the op families that a model needs.
export type { LoadOptions, RaggedValue, Signature, SparseValue } from '@tensorweave/model-io';
export { decodeImage, fromPixels, toPixels } from '@tensorweave/model-io';
export { type Configuration, configure } from '@tensorweave/runtime';
export {
  isTensorweaveError,
  setLimits,
  Tensor,
  TensorweaveError,
  tensor,
  tensorFromBytes,
} from '@tensorweave/tensor';
export { loadModel, type SlimModel } from './slim/load.js';
export type { SlimVariable } from './slim/variable.js';
