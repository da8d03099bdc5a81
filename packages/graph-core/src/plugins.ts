// What heavier modules inject into a graph, so that `BareGraph` imports neither protobuf nor kernels.
import type { HandleData } from '@tensorweave/handle-data';
import type { AttrValue } from '@tensorweave/op-defs';
import type { AttrValue as AttrProto } from '@tensorweave/protos';
import type { LibraryEntry } from './function-library.js';
import type { ConstantEvaluator } from './inference/evaluator.js';

export interface ProtobufPlugin {
  decodeAttr(proto: AttrProto): AttrValue;
  decodeHandleData(bytes: Uint8Array): HandleData;
  /** Whether two functions serialize to the same FunctionDef. */
  sameFunction(a: LibraryEntry, b: LibraryEntry): boolean;
}

/** A graph shares these with the bodies of the functions that were imported into it. */
export interface Plugins {
  /** Set by `Graph`, which has no more of protobuf than this. */
  decodeHandleData?: ProtobufPlugin['decodeHandleData'] | undefined;
  /** Set by an import. It goes along with an op or a function that is copied to another graph. */
  protobuf?: ProtobufPlugin | undefined;
  /** The runtime's kernels. The `evaluator` option and `setConstantEvaluator` take precedence. */
  evaluator?: ConstantEvaluator | undefined;
}
