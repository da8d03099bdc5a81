// Tells which of TensorFlow's messages a file holds, from its first fields.
import { wireReader } from '@tensorweave/protos';
import { foreignFormatOf } from '../formats/foreign.js';
import type { ModelFile } from '../formats/format.js';
import { isText } from '../formats/model-file.js';

export type RootMessage = 'SavedModel' | 'MetaGraphDef' | 'GraphDef';

const MOST_FIELDS = 8;
const [VARINT, DELIMITED] = [0, 2];

/** A field's tag: its number and its wire type. */
const varintField = (number: number): number => (number << 3) | VARINT;
const sizedField = (number: number): number => (number << 3) | DELIMITED;

interface PeekedField {
  readonly tag: number;
  /** Of a length-delimited field, as far as it is there. */
  readonly content: Uint8Array;
}

/** The first fields of a message, up to one that is neither a varint nor length-delimited. It never throws. */
function peekFields(bytes: Uint8Array): PeekedField[] {
  const reader = wireReader(bytes);
  const fields: PeekedField[] = [];
  try {
    while (reader.pos < reader.len && fields.length < MOST_FIELDS) {
      const tag = reader.uint32();
      if (tag % 8 !== VARINT && tag % 8 !== DELIMITED) break;
      const length = reader.uint32();
      const start = reader.pos;
      if (tag % 8 === DELIMITED) reader.pos += length;
      fields.push({ tag, content: bytes.subarray(start, reader.pos) });
    }
  } catch {
    // The fields before the cut still tell what a truncated message was.
  }
  return fields;
}

/** An ONNX model opens with a version number as a SavedModel does, and goes on to a graph or an opset. */
export function isOnnx(bytes: Uint8Array): boolean {
  const tags = peekFields(bytes).map(({ tag }) => tag);
  return tags[0] === varintField(1) && (tags.includes(sizedField(7)) || tags.includes(sizedField(8)));
}

function binaryRoot(bytes: Uint8Array): RootMessage | undefined {
  const fields = peekFields(bytes);
  const [first] = fields;
  switch (first?.tag) {
    case varintField(1):
      return isOnnx(bytes) ? undefined : 'SavedModel';
    // A GraphDef's first node, or a MetaGraphDef's header: the second field is an op's name only in a node.
    case sizedField(1): {
      const inner = peekFields(first.content);
      const second = inner.find(({ tag }) => tag === sizedField(2));
      const isHeader = second ? !isText(second.content) : fields[1]?.tag === sizedField(2);
      return isHeader ? 'MetaGraphDef' : 'GraphDef';
    }
    // With the version left out, a SavedModel has only MetaGraphs. A GraphDef may put its library first.
    case sizedField(2):
      return fields.every(({ tag }) => tag === sizedField(2)) ? 'SavedModel' : 'GraphDef';
    case varintField(3):
    case sizedField(4):
      return 'GraphDef';
    default:
      return undefined;
  }
}

const TEXT_ROOTS: readonly [RegExp, RootMessage][] = [
  [/^(saved_model_schema_version|meta_graphs)$/, 'SavedModel'],
  [/^(meta_info_def|graph_def)$/, 'MetaGraphDef'],
  [/^(node|library|versions?)$/, 'GraphDef'],
];

/** The first word that is not in a comment. */
export function firstWordOf(text: string): string | undefined {
  return /^[ \t]*([^\s#][\w]*)/m.exec(text)?.[1];
}

export function rootMessageOf({ bytes, text }: ModelFile): RootMessage | undefined {
  // The first byte of a safetensors file may read as a tag.
  if (text === undefined) return foreignFormatOf(bytes) ? undefined : binaryRoot(bytes);
  const word = firstWordOf(text) ?? '';
  return TEXT_ROOTS.find(([pattern]) => pattern.test(word))?.[1];
}
