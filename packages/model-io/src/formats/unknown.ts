// Says what a file is that no format matches.
import { invalidArgument } from '@tensorweave/tensor';
import { dataLoss } from '../errors.js';
import { firstWordOf, isOnnx } from '../tensorflow/sniff.js';
import { foreignFormatError, foreignFormatOf } from './foreign.js';
import type { ModelFile } from './format.js';

export function notAModel(name: string, reason: string): Error {
  return invalidArgument(
    `${name} is not a SavedModel, a GraphDef, or a Keras, TFLite or TensorFlow.js model: ${reason}`,
  );
}

export function unknownFormatError({ name, bytes, text, json }: ModelFile): Error {
  if (bytes.length === 0) return dataLoss(`${name} is empty`);
  if (json) return notAModel(name, 'it is JSON with no "modelTopology" that has nodes');
  if (text !== undefined) {
    const word = firstWordOf(text);
    return word === undefined
      ? dataLoss(`${name} is empty but for blank lines and comments`)
      : notAModel(name, `it is text that starts with ${JSON.stringify(word.slice(0, 40))}`);
  }
  const foreign = foreignFormatOf(bytes) ?? (isOnnx(bytes) ? 'onnx' : undefined);
  if (foreign) return foreignFormatError(name, foreign);
  return notAModel(
    name,
    bytes[0] === 0 || bytes[1] === 0
      ? 'if it is UTF-16 text, it lacks a byte-order mark; save it as UTF-8'
      : 'its content is of no known format',
  );
}
