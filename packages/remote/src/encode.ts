// Encodes requests. Large feeds are copied once, where protobufjs would move them at each level of nesting.
import {
  encodeMessage,
  type MessageInit,
  type MessageType,
  NamedTensorProto,
  RunStepRequest,
  TensorProto,
} from '@tensorweave/protos';
import { TensorweaveError } from '@tensorweave/tensor';

/** Bytes that are yet to be joined. */
type Pieces = readonly Uint8Array[];

/** What a protocol buffer can hold. */
const MAX_MESSAGE_BYTES = 2 ** 31 - 1;
const LARGE_FEED_BYTES = 2 ** 16;
/** Field numbers. */
const [FEED, TENSOR, TENSOR_CONTENT] = [2, 2, 4];
const LENGTH_DELIMITED = 2;

const lengthOf = (pieces: Pieces): number => pieces.reduce((sum, { length }) => sum + length, 0);

function join(pieces: Pieces): Buffer {
  const length = lengthOf(pieces);
  if (length <= MAX_MESSAGE_BYTES) return Buffer.concat(pieces, length);
  throw new TensorweaveError('RESOURCE_EXHAUSTED', `a request must be under 2 GiB, got ${length} bytes`);
}

/** A tag, the length as a varint, and the content. */
function field(number: number, content: Pieces): Pieces {
  const header = [(number << 3) | LENGTH_DELIMITED];
  let rest = lengthOf(content);
  for (; rest >= 128; rest = Math.floor(rest / 128)) header.push(128 + (rest % 128));
  return [Uint8Array.of(...header, rest), ...content];
}

/** A message may have its fields in any order, so the large one is simply appended to the rest. */
function largeFeed({ name, tensor }: MessageInit<NamedTensorProto>): Pieces {
  const { tensorContent, ...header } = tensor ?? {};
  const value = [encodeMessage(TensorProto, header), ...field(TENSOR_CONTENT, [tensorContent as Uint8Array])];
  return field(FEED, [encodeMessage(NamedTensorProto, { name }), ...field(TENSOR, value)]);
}

const isLarge = ({ tensor }: MessageInit<NamedTensorProto>): boolean =>
  (tensor?.tensorContent?.length ?? 0) >= LARGE_FEED_BYTES;

export function encodeRequest<Request>(type: MessageType<Request>, request: MessageInit<Request>): Buffer {
  const step: MessageInit<RunStepRequest> = Object(request);
  if (!step.feed?.some(isLarge)) return join([encodeMessage(type, request)]);
  const rest = encodeMessage(RunStepRequest, { ...step, feed: step.feed.filter((feed) => !isLarge(feed)) });
  return join([rest, ...step.feed.filter(isLarge).flatMap(largeFeed)]);
}
