// Builds a TensorFlow graph from a .tflite file.
export type { Quantization } from './file/tensor-info.js';
export {
  importTflite,
  type TfliteHost,
  type TfliteModel,
  type TfliteSignature,
  type TfliteValue,
} from './import.js';
