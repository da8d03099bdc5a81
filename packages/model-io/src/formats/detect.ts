// Tells what a model file is from its content, and parses it.
import { GraphDef, MetaGraphDef, SavedModel, textToBinary } from '@tensorweave/protos';
import { invalidArgument } from '@tensorweave/tensor';
import { Cursor } from '../cursor.js';
import { dataLoss } from '../errors.js';
import { isTfjsModel, type TfjsModel } from '../tfjs/model-json.js';
import { foreignFormatError, foreignFormatOf } from './foreign.js';
import { decode, decodeText, isText, parsing } from './messages.js';

export type ModelFile =
  | { readonly format: 'saved-model'; readonly savedModel: SavedModel }
  | { readonly format: 'meta-graph'; readonly metaGraph: MetaGraphDef }
  | { readonly format: 'graph-def'; readonly graphDef: GraphDef }
  | { readonly format: 'tfjs'; readonly json: TfjsModel };

/** `'graph-def'` is a frozen graph, and `'meta-graph'` the `.meta` file of a TensorFlow 1 checkpoint. */
export type ModelFormat = ModelFile['format'];

type RootMessage = 'SavedModel' | 'MetaGraphDef' | 'GraphDef';

function notAModel(name: string, reason: string): Error {
  return invalidArgument(`${name} is not a SavedModel, a GraphDef or a TensorFlow.js graph model: ${reason}`);
}

export function parseModelFile(name: string, bytes: Uint8Array): ModelFile {
  if (bytes.length === 0) throw dataLoss(`${name} is empty`);
  const foreign = foreignFormatOf(bytes);
  if (foreign) throw foreignFormatError(name, foreign);
  if (!isText(bytes)) return decodeRoot(name, binaryRoot(name, bytes), bytes);
  const text = decodeText(bytes, name);
  if (/^\s*[{[]/.test(text)) return parseJson(name, text);
  const root = textRoot(name, text);
  const failure = `${name} is not a valid ${root} in text format`;
  return decodeRoot(
    name,
    root,
    parsing(failure, () => textToBinary(root, text), 'INVALID_ARGUMENT'),
  );
}

function decodeRoot(name: string, root: RootMessage, bytes: Uint8Array): ModelFile {
  const what = `${name}, which starts like a ${root},`;
  if (root === 'SavedModel') return { format: 'saved-model', savedModel: decode(SavedModel, bytes, what) };
  if (root === 'MetaGraphDef') return { format: 'meta-graph', metaGraph: decode(MetaGraphDef, bytes, what) };
  const graphDef = decode(GraphDef, bytes, what);
  if (graphDef.node.length === 0) throw notAModel(name, 'it has no nodes');
  if (graphDef.node.every((node) => node.op === '')) throw notAModel(name, 'it is another protocol buffer');
  return { format: 'graph-def', graphDef };
}

/** The first byte of a field: its number, and whether it is a varint or has a length. */
const varintField = (number: number): number => number << 3;
const sizedField = (number: number): number => (number << 3) | 2;

/** The first fields of a message, as far as they are varints or have lengths. The last may be cut short. */
function leadingFields(bytes: Uint8Array, most = 8): { tag: number; content: Uint8Array }[] {
  const cursor = new Cursor(bytes);
  const fields = [];
  try {
    while (cursor.remaining > 0 && fields.length < most) {
      const tag = cursor.varint();
      if (tag % 8 !== 0 && tag % 8 !== 2) break;
      const length = cursor.varint();
      fields.push({ tag, content: cursor.take(tag % 8 === 2 ? Math.min(length, cursor.remaining) : 0) });
    }
  } catch {
    // Decoding reports a truncated file; the fields before the cut still tell what it was.
  }
  return fields;
}

const ONNX_GRAPH = sizedField(7);
const ONNX_OPSET = sizedField(8);

function binaryRoot(name: string, bytes: Uint8Array): RootMessage {
  const fields = leadingFields(bytes);
  const [first] = fields;
  switch (first?.tag) {
    // Both open with a version number, but only ONNX goes on to other fields than the second.
    case varintField(1):
      if (fields.some(({ tag }) => tag === ONNX_GRAPH || tag === ONNX_OPSET))
        throw foreignFormatError(name, 'onnx');
      return 'SavedModel';
    // A GraphDef's first node, or a MetaGraphDef's header: the second field is an op's name only in a node.
    case sizedField(1): {
      const inner = leadingFields(first.content);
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
      throw notAModel(
        name,
        bytes[1] === 0
          ? 'if it is UTF-16 text, it lacks a byte-order mark; save it as UTF-8'
          : 'its content is of no known format',
      );
  }
}

const TEXT_ROOTS: readonly [RegExp, RootMessage][] = [
  [/^(saved_model_schema_version|meta_graphs)$/, 'SavedModel'],
  [/^(meta_info_def|graph_def)$/, 'MetaGraphDef'],
  [/^(node|library|versions?)$/, 'GraphDef'],
];

function textRoot(name: string, text: string): RootMessage {
  const firstWord = /^[ \t]*([^\s#][\w]*)/m.exec(text)?.[1];
  if (firstWord === undefined) throw dataLoss(`${name} is empty but for blank lines and comments`);
  const root = TEXT_ROOTS.find(([pattern]) => pattern.test(firstWord));
  if (root) return root[1];
  throw notAModel(name, `it is text that starts with ${JSON.stringify(firstWord.slice(0, 40))}`);
}

function parseJson(name: string, text: string): ModelFile {
  const json = parsing(`${name} is not valid JSON`, () => JSON.parse(text), 'INVALID_ARGUMENT');
  if (isTfjsModel(json)) return { format: 'tfjs', json };
  const topology = json.modelTopology ?? json;
  if (json.format === 'layers-model' || topology.model_config || topology.class_name) {
    throw foreignFormatError(name, json.modelTopology || json.format ? 'layers' : 'keras');
  }
  throw notAModel(name, 'it is JSON with no "modelTopology" that has nodes');
}
