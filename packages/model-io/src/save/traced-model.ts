// Saves traced functions and objects, in the layout that both of TensorFlow's loaders, and TensorFlow Serving, take.
import { type GraphTensor, toGraphDef } from '@tensorweave/graph-core';
import {
  encodeMessage,
  GraphDef,
  type MessageInit,
  type MetaGraphDef,
  SaverDef,
  type SignatureDef,
  VariableDef,
} from '@tensorweave/protos';
import { errorAt, invalidArgument, tensor } from '@tensorweave/tensor';
import { type ConcreteFunction, executeOp, traceGraphFunction } from '@tensorweave/unified-api';
import { LOADER_SIGNATURE_PREFIX, MAIN_OP_COLLECTION, SERVE_TAG } from '../names.js';
import { IDENTIFIERS } from '../objects/tree.js';
import {
  describeEndpoints,
  inputsOf,
  outputsOf,
  signatureFunction,
  toConcreteFunction,
} from './endpoints.js';
import { normalized, type SavedModelContent, signatureDef } from './folder-content.js';
import { keepCallsInlinable } from './inlinable-calls.js';
import { addLoopCounters } from './loop-counters.js';
import { addMembers } from './members.js';
import { ModelBuilder } from './model-builder.js';
import type { ObjectNode } from './object-graph.js';
import { addGradients, registerGradients } from './registered-gradients.js';

/** Our graphs follow this version of TensorFlow. */
const TENSORFLOW_VERSION = '2.19.1';

function addSignature(
  builder: ModelBuilder,
  name: string,
  fn: ConcreteFunction,
): [MessageInit<SignatureDef>, ObjectNode] {
  const [inputs, outputs] = [inputsOf(fn), outputsOf(fn)];
  const { saved, taken, given } = signatureFunction(name, fn, inputs, outputs);
  const placeholders = taken.map(
    ({ op, dtype, shape }) =>
      builder.add('Placeholder', [], `${name}_${op.name}`, { dtype, shape }).outputs[0],
  );
  const call = builder.call(saved.traces[0], placeholders);
  const def = signatureDef(
    describeEndpoints(inputs, (inner) => placeholders[taken.indexOf(inner)]),
    describeEndpoints(outputs, (inner) => call.outputs[given.indexOf(inner)]),
  );
  return [def, builder.addFunction(saved)];
}

/** Lists the variables as Keras does. A checkpoint restores only what the root leads to, so the rest gets a list too. */
function addLists({ objects, root, variables, tables }: ModelBuilder): void {
  const addList = (name: string, items: readonly ObjectNode[]): unknown =>
    root.children.set(name, objects.addContainer(IDENTIFIERS.list, items));
  const all = variables.map(({ node }) => node);
  const lists = { variables: all, trainable_variables: all.filter(({ def }) => def.variable?.trainable) };
  for (const [name, items] of Object.entries(lists)) if (!root.children.has(name)) addList(name, items);
  const reached = objects.paths();
  const rest = [...all, ...tables].filter((node) => !reached.has(node));
  let name = '_captured';
  while (root.children.has(name)) name += '_';
  if (rest.length > 0) addList(name, rest);
}

/** The ops by which a Session restores and saves, and the collections in which TensorFlow 1 looks for variables. */
function addSaver(builder: ModelBuilder): Pick<MessageInit<MetaGraphDef>, 'saverDef' | 'collectionDef'> {
  const { variables, mutableTables, objects } = builder;
  const saveables = [...variables, ...mutableTables];
  if (saveables.length === 0) return {};
  const keys = objects.attributes();
  const attributes = saveables.flatMap(({ node }) => node.attributes);
  const names = [tensor(attributes.map((one) => keys.get(one) as string)), tensor(attributes.map(() => ''))];
  const defaultPath = builder.constant('save/default_filename', tensor('model'));
  const [path] = builder.add('PlaceholderWithDefault', [defaultPath], 'save/filename', { shape: [] }).outputs;
  const save = traceGraphFunction('save', [path], ([prefix]) => {
    executeOp('SaveV2', [prefix, ...names, ...saveables.flatMap(({ read }) => read())]);
    return [prefix];
  });
  const restore = traceGraphFunction('restore', [path], ([prefix]) => {
    const stored = executeOp('RestoreV2', [prefix, ...names], {
      dtypes: attributes.map(({ value }) => value.dtype),
    });
    for (const { node, write } of saveables) write(stored.splice(0, node.attributes.length));
    return [prefix];
  });
  const [saving, restoring] = Object.entries({ 'save/done': save, 'save/restore_all': restore }).map(
    ([name, fn]) => builder.call({ fn, captures: fn.captures }, [path], name),
  );

  const snapshotOf = (handle: GraphTensor): GraphTensor =>
    builder.add('ReadVariableOp', [handle], `${handle.op.name}/Read`, { dtype: handle.op.attrs.dtype })
      .outputs[0];
  const defs = variables.map(({ outer, node }) =>
    encodeMessage(VariableDef, {
      variableName: outer.name,
      initializerName: restoring.name,
      snapshotName: snapshotOf(outer).name,
      isResource: true,
      trainable: node.def.variable?.trainable,
    }),
  );
  return {
    saverDef: {
      filenameTensorName: path.name,
      saveTensorName: saving.outputs[0].name,
      restoreOpName: restoring.name,
      version: SaverDef.CheckpointFormatVersion.V2,
    },
    collectionDef: {
      variables: { bytesList: { value: defs } },
      trainable_variables: {
        bytesList: { value: defs.filter((_, i) => variables[i].node.def.variable?.trainable) },
      },
    },
  };
}

/** The graph, with its calls, loops and custom gradients in the forms that Python differentiates. */
function graphDefOf({ graph, objects }: ModelBuilder): GraphDef {
  let graphDef = normalized(GraphDef, toGraphDef(graph));
  const sites = graphDef.library ? addGradients(graph, objects, graphDef.library) : [];
  if (sites.length > 0) graphDef = normalized(GraphDef, toGraphDef(graph));
  if (!graphDef.library) return graphDef;
  registerGradients(graphDef.library, sites);
  addLoopCounters(graphDef.library.function);
  graphDef.library.function.forEach(keepCallsInlinable);
  return graphDef;
}

function inSignature<Result>(name: string, step: () => Result): [string, Result] {
  try {
    return [name, step()];
  } catch (cause) {
    throw errorAt(`cannot save signature "${name}"`, cause, { fallback: 'INVALID_ARGUMENT' });
  }
}

export function tracedModelContent(
  signatures: Readonly<Record<string, unknown>>,
  root: object = {},
): SavedModelContent {
  const builder = new ModelBuilder();
  // Variables are declared before any other op is named, so that they keep their names.
  const functions = Object.entries(signatures).map(([name, given]) =>
    inSignature(name, () => {
      if (name.startsWith(LOADER_SIGNATURE_PREFIX))
        throw invalidArgument('TensorFlow keeps that name for itself');
      const fn = toConcreteFunction(given);
      for (const handle of fn.captures) builder.capture(handle);
      return fn;
    }),
  );
  addMembers(builder, root);
  const added = functions.map(([name, fn]) => inSignature(name, () => addSignature(builder, name, fn)));
  const signatureMap = builder.objects.addContainer(IDENTIFIERS.signatures);
  for (const [name, [, node]] of added) signatureMap.children.set(name, node);
  builder.root.children.set('signatures', signatureMap);
  addLists(builder);

  const main = builder.graph.createOp('NoOp', [], { name: 'init', controlInputs: builder.initializers });
  const { saverDef, collectionDef } = addSaver(builder);
  const metaGraph: MessageInit<MetaGraphDef> = {
    metaInfoDef: { tags: [SERVE_TAG], tensorflowVersion: TENSORFLOW_VERSION },
    graphDef: graphDefOf(builder),
    signatureDef: Object.fromEntries(added.map(([name, [def]]) => [name, def])),
    saverDef,
    collectionDef: { ...collectionDef, [MAIN_OP_COLLECTION]: { nodeList: { value: [main.name] } } },
    assetFileDef: builder.assetDefs,
    objectGraphDef: builder.objects.toProto(),
  };
  return { metaGraph, checkpoint: builder.objects.checkpoint(), assets: builder.assets };
}
