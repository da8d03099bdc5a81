// TensorFlow's protocol buffer messages, and their binary and text formats.
export {
  decodeMessage,
  encodeMessage,
  type MessageInit,
  type MessageType,
  wireReader,
  withNestingLimit,
} from './binary.js';
export * from './generated/messages.js';
export type { MessageName } from './generated/text-schema.js';
export { type Int64, int64ToBigInt, int64ToNumber, toInt64 } from './int64.js';
export { jsonToBinary } from './json.js';
export { textToBinary } from './text/parse.js';
export { binaryToText } from './text/print.js';
