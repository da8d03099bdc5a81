// Reads a file into subgraphs whose references have all been checked.
import { corrupt, itemAt, unsupported } from '../errors.js';
import { correctTypes } from './corrections.js';
import { readRoot, type Union } from './flatbuffer.js';
import { operatorNames } from './operator-names.js';
import { MODEL, type SignatureTable } from './schema.js';
import { type TensorInfo, tensorInfo } from './tensor-info.js';

export interface Operator {
  readonly name: string;
  /** Undefined for an optional one that is left out. */
  readonly inputs: readonly (TensorInfo | undefined)[];
  readonly outputs: readonly TensorInfo[];
  readonly options: Union;
  readonly customOptions: Uint8Array;
}

export interface Subgraph {
  readonly name: string;
  readonly inputs: readonly TensorInfo[];
  readonly outputs: readonly TensorInfo[];
  /** In the order in which they run. */
  readonly operators: readonly Operator[];
}

export interface Signature {
  readonly key: string;
  readonly subgraph: Subgraph;
  readonly inputs: ReadonlyMap<string, TensorInfo>;
  readonly outputs: ReadonlyMap<string, TensorInfo>;
}

export interface ModelFile {
  readonly subgraphs: readonly Subgraph[];
  readonly signatures: readonly Signature[];
}

const SCHEMA_VERSION = 3;
const LEFT_OUT = -1;

/** Tensors by their own names, which a file may repeat or leave empty. */
function byName(tensors: readonly TensorInfo[], role: string): Map<string, TensorInfo> {
  const named = new Map<string, TensorInfo>();
  for (const [i, tensor] of tensors.entries())
    named.set(tensor.name && !named.has(tensor.name) ? tensor.name : `${tensor.name || role}_${i}`, tensor);
  return named;
}

export function readModel(file: Uint8Array): ModelFile {
  const model = readRoot(file, 'model', MODEL);
  if (model.version !== SCHEMA_VERSION) throw unsupported(`version ${model.version} of TFLite's schema`);

  /** A FlatBuffer cannot pass 2 GB, so a large model's data comes after it. */
  function contentOf(inside: Uint8Array, offset: number, size: number): Uint8Array {
    if (offset <= 1) return inside;
    if (size >= 0 && offset + size <= file.length) return file.subarray(offset, offset + size);
    throw corrupt(`a buffer takes bytes ${offset} to ${offset + size} of ${file.length}`);
  }

  const names = operatorNames(model.operatorCodes);
  const buffers = model.buffers.map(({ data, offset, size }) => contentOf(data, offset, size));
  // Buffer 0 stands for no data, even if there is no such buffer.
  buffers[0] = new Uint8Array();
  const tensors = model.subgraphs.map((subgraph) =>
    subgraph.tensors.map((tensor) => tensorInfo(tensor, itemAt(buffers, tensor.buffer, 'buffer'))),
  );

  const subgraphs = model.subgraphs.map(({ name, inputs, outputs, operators }, index): Subgraph => {
    const tensorAt = (at: number): TensorInfo => itemAt(tensors[index], at, 'tensor');
    return {
      name: name || `subgraph_${index}`,
      inputs: inputs.map(tensorAt),
      outputs: outputs.map(tensorAt),
      operators: operators.map((op) => ({
        name: itemAt(names, op.opcodeIndex, 'operator code'),
        inputs: op.inputs.map((at) => (at === LEFT_OUT ? undefined : tensorAt(at))),
        outputs: op.outputs.map(tensorAt),
        options: op.options2Type === 0 ? op.options : op.options2,
        customOptions: contentOf(op.customOptions, op.largeCustomOptionsOffset, op.largeCustomOptionsSize),
      })),
    };
  });

  for (const { name, inputs, outputs } of subgraphs.flatMap(({ operators }) => operators))
    correctTypes(name, inputs, outputs);

  function signatureOf({ key, subgraphIndex, inputs, outputs }: SignatureTable): Signature {
    const subgraph = itemAt(subgraphs, subgraphIndex, 'subgraph');
    const named = (entries: SignatureTable['inputs']): Signature['inputs'] =>
      new Map(
        entries.map(({ name, tensorIndex }) => [name, itemAt(tensors[subgraphIndex], tensorIndex, 'tensor')]),
      );
    return { key, subgraph, inputs: named(inputs), outputs: named(outputs) };
  }

  const subgraph = itemAt(subgraphs, 0, 'subgraph');
  const signatures = model.signatureDefs.map(signatureOf);
  if (signatures.length === 0) {
    const [inputs, outputs] = [byName(subgraph.inputs, 'input'), byName(subgraph.outputs, 'output')];
    signatures.push({ key: 'serving_default', subgraph, inputs, outputs });
  }
  return { subgraphs, signatures };
}
