// The files of a SavedModel.
import { shapeToProto } from '@tensorweave/graph-core';
import {
  decodeMessage,
  encodeMessage,
  type MessageInit,
  type MessageType,
  type MetaGraphDef,
  SavedModel,
  type SignatureDef,
  type TensorInfo,
  withNestingLimit,
} from '@tensorweave/protos';
import { dtypeToNumber, errorAt, type GraphDType, type TensorShape } from '@tensorweave/tensor';
import { type BundleItem, writeBundle } from '../checkpoint/bundle-writer.js';
import { INDEX_SUFFIX, shardPath } from '../checkpoint/store.js';
import { PREDICT_METHOD, SAVED_MODEL_FILES, VARIABLES_PREFIX } from '../names.js';
import type { FileParts } from './durable.js';

export interface SavedModelContent {
  readonly metaGraph: MessageInit<MetaGraphDef>;
  readonly checkpoint: readonly BundleItem[];
  /** By path within the folder. */
  readonly assets: ReadonlyMap<string, Uint8Array>;
}

const MAX_MESSAGE_BYTES = 2 ** 31 - 1;

export function filesOf({ metaGraph, checkpoint, assets }: SavedModelContent): Map<string, FileParts> {
  const files = new Map<string, FileParts>([...assets].map(([path, content]) => [path, [content]]));
  if (checkpoint.length > 0) {
    const { data, index } = writeBundle(checkpoint);
    files.set(shardPath(VARIABLES_PREFIX, 0, 1), data).set(VARIABLES_PREFIX + INDEX_SUFFIX, [index]);
  }
  try {
    const bytes = encodeMessage(SavedModel, { savedModelSchemaVersion: 1, metaGraphs: [metaGraph] });
    if (bytes.length > MAX_MESSAGE_BYTES)
      throw new RangeError('it is over 2 GiB; hold large values in variables');
    return files.set(SAVED_MODEL_FILES[0], [bytes]);
  } catch (cause) {
    throw errorAt('cannot encode the graph', cause, { fallback: 'RESOURCE_EXHAUSTED' });
  }
}

/** A message of its own, with every field in place, which may be edited. */
export function normalized<Message>(type: MessageType<Message>, init: MessageInit<Message>): Message {
  return withNestingLimit(Infinity, () => decodeMessage(type, encodeMessage(type, init)));
}

/** A tensor of the graph, as a signature shows it. */
export interface Endpoint {
  readonly name: string;
  readonly dtype: GraphDType;
  readonly shape: TensorShape;
}

export function tensorInfo({ name, dtype, shape }: Endpoint): MessageInit<TensorInfo> {
  return { name, dtype: dtypeToNumber(dtype), tensorShape: shapeToProto(shape) };
}

type NamedInfos = Iterable<readonly [string, MessageInit<TensorInfo>]>;

export function signatureDef(inputs: NamedInfos, outputs: NamedInfos): MessageInit<SignatureDef> {
  return {
    inputs: Object.fromEntries(inputs),
    outputs: Object.fromEntries(outputs),
    methodName: PREDICT_METHOD,
  };
}
