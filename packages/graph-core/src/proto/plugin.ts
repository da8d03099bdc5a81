// The little that a graph itself needs of protobuf.
import { decodeHandleData } from '@tensorweave/handle-data';
import { encodeMessage, FunctionDef } from '@tensorweave/protos';
import { entryToProto } from '../export/function.js';
import type { LibraryEntry } from '../function-library.js';
import type { ProtobufPlugin } from '../plugins.js';
import { attrFromProto } from './attr.js';
import { bytesKey } from './bytes.js';

const definitionOf = (entry: LibraryEntry): string =>
  bytesKey(encodeMessage(FunctionDef, entryToProto(entry)));

export const protobufPlugin: ProtobufPlugin = {
  decodeAttr: attrFromProto,
  decodeHandleData,
  sameFunction: (a, b) => definitionOf(a) === definitionOf(b),
};
