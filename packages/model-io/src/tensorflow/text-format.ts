// A module of its own, so that a binary model loads neither the parser of the text format nor its schema.
import { textToBinary } from '@tensorweave/protos';
import { parsing } from '../formats/messages.js';
import type { RootMessage } from './sniff.js';

export function parseText(root: RootMessage, text: string, fileName: string): Uint8Array {
  const failure = `${fileName} is not a valid ${root} in text format`;
  return parsing(failure, () => textToBinary(root, text), 'INVALID_ARGUMENT');
}
