// The one signature of a TensorFlow.js graph model, under every name that TensorFlow.js takes for its tensors.
import type { Graph } from '@tensorweave/graph-core';
import { decodeMessage, jsonToBinary, SignatureDef } from '@tensorweave/protos';
import type { ImportedSignature } from '../formats/format.js';
import { denseSpec, inferSignature, isPlaceholder, type ValueSpec } from '../model/signature-spec.js';
import { ancestorsOf } from '../model/walk.js';
import { nodeNameOf } from '../tensorflow/op-types.js';
import { readSignatureDef } from '../tensorflow/signatures.js';
import { signatureOf, type TfjsModel } from './model-json.js';
import type { NodeNames } from './node-names.js';

type Values = [key: string, spec: ValueSpec][];

export interface TfjsSpec extends ImportedSignature {
  readonly inputs: Readonly<Record<string, ValueSpec>>;
  readonly outputs: Readonly<Record<string, ValueSpec>>;
}

/** What the file lists, by the graph's names. Tables are left out, as the initializer supplies them. */
export function signatureDefOf(json: TfjsModel, names: NodeNames): SignatureDef {
  const signature = signatureOf(json);
  const inputs = Object.entries(signature?.inputs ?? {}).filter(
    ([, input]) => input.resourceId === undefined,
  );
  const def = decodeMessage(
    SignatureDef,
    jsonToBinary('SignatureDef', { ...signature, inputs: Object.fromEntries(inputs) }),
  );
  for (const [key, info] of [...Object.entries(def.inputs), ...Object.entries(def.outputs)])
    info.name = names.inGraph(info.name || key);
  return def;
}

/** Every placeholder is an input, and a call may leave out those that the outputs do not need. */
function placeholdersOf(graph: Graph, outputs: Values, names: NodeNames): Values {
  const needed = ancestorsOf(
    outputs.flatMap(([, { tensorNames }]) => graph.findOperation(nodeNameOf(tensorNames[0])) ?? []),
  );
  return graph.operations
    .filter(isPlaceholder)
    .map((op) => [
      names.inFile(op.name),
      needed.has(op) ? denseSpec(op) : { ...denseSpec(op), isOptional: true },
    ]);
}

/**
 * The converter names a function's results Identity, Identity_1 and so on, in the order of their sorted keys.
 * The signature lists them in any order, so its order counts only where they have other names.
 */
function withStructuredKeys(outputs: Values, keys: unknown): Values {
  if (
    !Array.isArray(keys) ||
    new Set(keys).size !== outputs.length ||
    outputs.every(([key]) => keys.includes(key))
  )
    return outputs;
  const positionOf = ([, { tensorNames }]: Values[number]): number => {
    const match = /^Identity(?:_(\d+))?(?::0)?$/.exec(tensorNames[0]);
    return match ? Number(match[1] ?? 0) : Number.NaN;
  };
  const ordered = outputs.map(positionOf).some(Number.isNaN)
    ? outputs
    : [...outputs].sort((a, b) => positionOf(a) - positionOf(b));
  return ordered.map(([key, spec], i) => [String(keys[i]), { ...spec, aliases: [key] }]);
}

function withNodeAliases([key, spec]: Values[number], names: NodeNames): Values[number] {
  const tensor = names.inFile(spec.tensorNames[0]);
  const node = tensor.replace(/:0$/, '');
  const aliases = node.includes(':') ? [tensor] : [node, `${node}:0`];
  return [key, { ...spec, aliases: aliases.filter((alias) => alias !== key) }];
}

/** As in TensorFlow.js, what the file does not list is inferred, and an input that the converter pruned is dropped. */
export function tfjsSignature(
  def: SignatureDef,
  structuredKeys: unknown,
  graph: Graph,
  names: NodeNames,
): TfjsSpec | undefined {
  const listed = readSignatureDef(def, graph);
  const inferred = Object.keys(listed.outputs).length > 0 ? undefined : inferSignature(graph);
  const byFileName = (values: TfjsSpec['inputs']): Values =>
    Object.entries(values).map(([key, spec]) => [names.inFile(key), spec]);
  const outputs = inferred
    ? byFileName(inferred.outputs)
    : Object.keys(def.outputs).map((key): Values[number] => [key, listed.outputs[key]]);
  if (outputs.length === 0) return undefined;
  let inputs = Object.entries(listed.inputs).filter(([, { tensorNames }]) =>
    graph.findOperation(nodeNameOf(tensorNames[0])),
  );
  if (inputs.length === 0)
    inputs = inferred ? byFileName(inferred.inputs) : placeholdersOf(graph, outputs, names);
  return {
    methodName: inferred ? undefined : listed.methodName,
    inputs: Object.fromEntries(inputs.map((input) => withNodeAliases(input, names))),
    outputs: Object.fromEntries(withStructuredKeys(outputs, structuredKeys)),
  };
}
