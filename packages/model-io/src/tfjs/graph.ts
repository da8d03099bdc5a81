// Turns the JSON of a TensorFlow.js graph model and its weights into one GraphDef.
import { tensorToProto } from '@tensorweave/graph-core';
import {
  AttrValue,
  decodeMessage,
  encodeMessage,
  GraphDef,
  jsonToBinary,
  NodeDef,
  TensorProto,
} from '@tensorweave/protos';
import { errorAt, invalidArgument, sizeOf, type Tensor, type TypedArray, tensor } from '@tensorweave/tensor';
import { storedDims, storedDType } from '../formats/messages.js';
import { nodeNameOf } from '../tensorflow/op-types.js';
import { signatureOf, type TfjsModel, type TfjsSignature } from './model-json.js';

/** The op that fills the model's tables, and the scope of the nodes that it needs. */
export const INITIALIZER_SCOPE = 'tfjs_initializer';

export function graphDefOf(json: TfjsModel, weights: ReadonlyMap<string, Tensor>): GraphDef {
  const graphDef = readGraph(json.modelTopology, weights);
  if (json.modelInitializer) {
    const initializer = readGraph(json.modelInitializer, weights);
    if (json.initializerSignature)
      connectTables(graphDef, signatureOf(json), initializer, json.initializerSignature);
    addInitializer(graphDef, initializer);
  }
  return graphDef;
}

function readGraph(json: object, weights: ReadonlyMap<string, Tensor>): GraphDef {
  const graphDef = decodeMessage(GraphDef, jsonToBinary('GraphDef', json));
  for (const nodes of [graphDef.node, ...(graphDef.library?.function.map(({ nodeDef }) => nodeDef) ?? [])]) {
    for (const node of nodes) {
      try {
        if (node.op === 'Const') fillConstant(node, weights.get(node.name));
        else if (node.op === '_FusedConv2D') addArgumentTypes(node);
      } catch (cause) {
        throw errorAt(`${node.op} "${node.name}"`, cause, { fallback: 'INVALID_ARGUMENT' });
      }
    }
  }
  return graphDef;
}

/** Weights come in few dtypes: an int64 constant is stored as int32, say. The node has the true one. */
function fillConstant({ attr }: NodeDef, weight: Tensor | undefined): void {
  const declared = attr.value?.tensor;
  if (!weight) {
    const hasElements = Object.values(declared ?? {}).some((field) => field?.length > 0);
    if (declared && (hasElements || sizeOf(storedDims(declared.tensorShape)) === 0)) return;
    throw invalidArgument('it has no weight in "weightsManifest"');
  }
  const dtype = storedDType(attr.dtype?.type || declared?.dtype || 0);
  const value =
    dtype === weight.dtype ? weight : tensor(weight.values as TypedArray, { dtype, shape: weight.dims });
  const { tensorContent, stringVal, ...header } = tensorToProto(value);
  // Only the header is encoded, so that the elements are not copied.
  const proto = decodeMessage(TensorProto, encodeMessage(TensorProto, header));
  attr.value = new AttrValue({
    tensor: Object.assign(proto, tensorContent ? { tensorContent } : { stringVal }),
  });
}

/** The op gained a required attr after most converted models were made. */
function addArgumentTypes({ attr, input }: NodeDef): void {
  const count = input.filter((name) => name[0] !== '^').length - 2;
  if (attr.TArgs?.list?.type.length || count < 0) return;
  attr.TArgs = new AttrValue({
    list: new AttrValue.ListValue({ type: new Array(count).fill(attr.T?.type) }),
  });
}

/** Since converter 3.21, the main graph takes each table as an input, which an output of the initializer supplies. */
function connectTables(
  graphDef: GraphDef,
  signature: TfjsSignature | undefined,
  initializer: GraphDef,
  supplied: TfjsSignature,
): void {
  const nodes = new Map(initializer.node.map((node) => [node.name, node]));
  const tables = new Map<unknown, NodeDef | undefined>();
  for (const [key, { name = key, resourceId }] of Object.entries(supplied.outputs ?? {})) {
    // An Identity on the way waits for the table to be filled, which must not happen again at every call.
    let node = nodes.get(nodeNameOf(name));
    for (let steps = 0; node?.op === 'Identity' && steps < nodes.size; steps++)
      node = nodes.get(nodeNameOf(node.input[0]));
    tables.set(resourceId, node);
  }
  for (const node of initializer.node) {
    node.name = `${INITIALIZER_SCOPE}/${node.name}`;
    node.input = node.input.map((input) => input.replace(/^\^?/, `$&${INITIALIZER_SCOPE}/`));
  }
  for (const [key, { name = key, resourceId }] of Object.entries(signature?.inputs ?? {})) {
    const placeholder =
      resourceId === undefined ? undefined : graphDef.node.find((node) => node.name === nodeNameOf(name));
    if (!placeholder) continue;
    const table = tables.get(resourceId);
    if (!table)
      throw invalidArgument(`the initializer makes no resource ${resourceId} for the input "${name}"`);
    Object.assign(placeholder, { op: 'Identity', input: [table.name], attr: { T: placeholder.attr.dtype } });
  }
}

/** Earlier converters cut both graphs from one, so nodes of the same name are the same. */
function addInitializer(graphDef: GraphDef, initializer: GraphDef): void {
  const known = new Set(graphDef.node.map(({ name }) => name));
  const read = new Set(initializer.node.flatMap(({ input }) => input.map(nodeNameOf)));
  const last = initializer.node.filter(({ name, op }) => !read.has(name) && op !== 'Placeholder');
  graphDef.node = graphDef.node.concat(
    initializer.node.filter(({ name }) => !known.has(name)),
    new NodeDef({ name: INITIALIZER_SCOPE, op: 'NoOp', input: last.map(({ name }) => `^${name}`) }),
  );
  graphDef.library ??= initializer.library;
  if (graphDef.library && initializer.library) {
    const functions = [...initializer.library.function, ...graphDef.library.function];
    graphDef.library.function = [...new Map(functions.map((fn) => [fn.signature?.name, fn])).values()];
  }
}
