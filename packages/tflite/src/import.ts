// From the bytes of a file to a graph with signatures.
import type { BareGraph, GraphTensor, Operation } from '@tensorweave/graph-core';
import { type Tensor, TensorweaveError } from '@tensorweave/tensor';
import { Conversion } from './convert/conversion.js';
import { COMMON_OPS, type Rule } from './convert/rule.js';
import { corrupt } from './errors.js';
import { type Operator, readModel, type Signature, type Subgraph } from './file/model.js';
import type { Quantization, TensorInfo } from './file/tensor-info.js';
import { ruleFor } from './ops/table.js';

/** Where the graph comes from. The context that model-io gives a format is one. */
export interface TfliteHost {
  /** An empty graph: for the model, and for the body of each function. */
  createGraph(): BareGraph;
  /** Awaited before the first graph is made, with each type of op that it may get. */
  prepareOps?(ops: Iterable<string>): Promise<void>;
}

/** An input or output, in the dtype that the file gives it. */
export interface TfliteValue {
  readonly tensor: GraphTensor;
  /** The file's shape, with null for what is dynamic. */
  readonly dims: readonly (number | null)[] | null;
  readonly quantization: Quantization | undefined;
}

export interface TfliteSignature {
  readonly inputs: Readonly<Record<string, TfliteValue>>;
  readonly outputs: Readonly<Record<string, TfliteValue>>;
}

export interface TfliteModel {
  readonly graph: BareGraph;
  /** A file that has none gets `serving_default`, over the names of its first subgraph's tensors. */
  readonly signatures: Readonly<Record<string, TfliteSignature>>;
  /** Each variable's handle and first value. */
  readonly variables: readonly {
    readonly handle: GraphTensor;
    readonly value: Tensor;
    readonly trainable: false;
  }[];
  /** The op to run once the variables have those values, if there is one. */
  readonly initializers: readonly Operation[];
}

const STATE_OPS = ['VarHandleOp', 'ReadVariableOp', 'AssignVariableOp'];

function rulesFor(operators: readonly Operator[]): Map<string, Rule> {
  const names = [...new Set(operators.map(({ name }) => name))];
  const unknown = names.filter((name) => !ruleFor(name)).sort();
  if (unknown.length === 0) return new Map(names.map((name) => [name, ruleFor(name) as Rule]));
  const advice = unknown.includes('edgetpu-custom-op')
    ? '. Load the model as it was before the Edge TPU compiler'
    : '';
  throw new TensorweaveError(
    'UNIMPLEMENTED',
    `these TFLite operators are not supported: ${unknown.join(', ')}${advice}`,
  );
}

function named(
  infos: Signature['inputs'],
  tensors: ReadonlyMap<TensorInfo, GraphTensor>,
): Record<string, TfliteValue> {
  const entries = [...infos].map(([name, info]): [string, TfliteValue] => {
    const tensor = tensors.get(info);
    if (!tensor) throw corrupt(`"${name}" of a signature is no input or output of its subgraph`);
    const quantization = info.quantization.length === 1 ? info.quantization[0] : undefined;
    return [name, { tensor, dims: info.signature, quantization }];
  });
  return Object.fromEntries(entries);
}

/**
 * Builds a graph of TensorFlow's ops from a `.tflite` file. The result keeps nothing of `bytes`.
 *
 * @example const { graph, signatures } = await importTflite(bytes, { createGraph: () => new Graph() });
 */
export async function importTflite(bytes: Uint8Array, host: TfliteHost): Promise<TfliteModel> {
  const { subgraphs, signatures } = readModel(bytes);
  const operators = subgraphs.flatMap((subgraph) => subgraph.operators);
  const rules = rulesFor(operators);
  const hasState = operators.some(({ inputs }) => inputs.some((info) => info?.isVariable));
  await host.prepareOps?.([
    ...COMMON_OPS,
    ...(hasState ? STATE_OPS : []),
    ...[...rules.values()].flatMap(({ ops }) => ops),
  ]);

  const conversion = new Conversion(
    subgraphs,
    ({ name }) => rules.get(name) as Rule,
    () => host.createGraph(),
  );
  const entries = new Map<Subgraph, ReturnType<Conversion['addEntry']>>();
  const converted = signatures.map(({ key, subgraph, inputs, outputs }): [string, TfliteSignature] => {
    const entry = entries.get(subgraph) ?? conversion.addEntry(subgraph);
    entries.set(subgraph, entry);
    return [key, { inputs: named(inputs, entry.inputs), outputs: named(outputs, entry.outputs) }];
  });
  const { graph, initializers } = conversion;
  return {
    graph,
    signatures: Object.fromEntries(converted),
    variables: [...conversion.resources.initialValues.values()],
    initializers:
      initializers.length > 1 ? [graph.createOp('NoOp', [], { controlInputs: initializers })] : initializers,
  };
}
