// What a signature takes and gives.
import {
  type Graph,
  type GraphTensor,
  isGraphTensor,
  knownShape,
  type Operation,
} from '@tensorweave/graph-core';
import { traitsOf } from '@tensorweave/op-defs';
import { baseDType, type DType, type Tensor, TensorShape } from '@tensorweave/tensor';
import type { ImportedSignature } from '../formats/format.js';
import { PREDICT_METHOD } from '../names.js';
import { ancestorsOf } from './walk.js';

/** One input or output of a signature. */
export interface ValueSpec {
  readonly kind: 'dense' | 'sparse' | 'ragged' | 'composite';
  readonly dtype: DType | 'unknown';
  readonly shape: TensorShape;
  /**
   * The graph's tensors that hold it: one if it is dense; indices, values and dense shape if sparse;
   * the flat values and then the row splits, outermost first, if ragged.
   */
  readonly tensorNames: readonly string[];
  /** Whether a call may leave the input out. */
  readonly isOptional: boolean;
  /** What an optional input then is, unless the graph decides. */
  readonly defaultValue?: Tensor;
  /** Other names that a call knows it by. Only a TensorFlow.js model has any. */
  readonly aliases?: readonly string[];
  /** In a quantized TFLite model, an integer `q` stands for `(q - zeroPoint) * scale`. */
  readonly quantization?: { readonly scale: number; readonly zeroPoint: number };
}

export interface SignatureSpec {
  readonly name: string;
  /** Such as `tensorflow/serving/predict`. */
  readonly methodName: string;
  /** By name, sorted. */
  readonly inputs: Readonly<Record<string, ValueSpec>>;
  readonly outputs: Readonly<Record<string, ValueSpec>>;
}

/** A record in which only its own keys are found. */
export function dictionary<Value>(
  entries: Iterable<readonly [string, Value]>,
): Readonly<Record<string, Value>> {
  const sorted = [...entries].sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.setPrototypeOf(Object.fromEntries(sorted), null);
}

export const isPlaceholder = ({ type }: Operation): boolean => traitsOf(type).isPlaceholder === true;

/** An output of an op. If the op is unknown and nothing reads it, that has no tensor yet. */
export function denseSpec(op: Operation, index = 0): ValueSpec {
  const tensor = op.outputs[index] as GraphTensor | undefined;
  return {
    kind: 'dense',
    dtype: baseDType(tensor?.dtype ?? 'unknown'),
    // Running the graph reports a shape error, with the shapes that were fed.
    shape: tensor ? knownShape(tensor) : TensorShape.UNKNOWN,
    tensorNames: [`${op.name}:${index}`],
    isOptional: op.type === 'PlaceholderWithDefault',
  };
}

export function signatureSpec(
  name: string,
  { inputs, outputs, methodName = PREDICT_METHOD }: ImportedSignature,
): SignatureSpec {
  const specsOf = (values: ImportedSignature['inputs']): SignatureSpec['inputs'] =>
    dictionary(
      Object.entries(values).map(([key, value]) => [
        key,
        isGraphTensor(value) ? denseSpec(value.op, value.index) : value,
      ]),
    );
  return { name, methodName, inputs: specsOf(inputs), outputs: specsOf(outputs) };
}

/** For a graph with no signature: the tensors that nothing reads are outputs, and the placeholders behind them inputs. */
export function inferSignature(graph: Graph): Pick<SignatureSpec, 'inputs' | 'outputs'> | undefined {
  const read = new Set(
    graph.operations.flatMap((op) => [...op.inputs.map((input) => input.op), ...op.controlInputs]),
  );
  const dependent = new Set(graph.operations.filter(isPlaceholder));
  for (const op of dependent)
    for (const output of op.outputs) for (const reader of output.consumers) dependent.add(reader);
  const isResult = (op: Operation): boolean =>
    !read.has(op) &&
    !isPlaceholder(op) &&
    op.outputs.length > 0 &&
    !/_ref$|^resource$/.test(op.outputs[0].dtype);
  const known = [...dependent].filter(isResult);
  // An op with no signature shows no output if nothing reads it. Calling the signature then lists the missing ops.
  const results = known.length > 0 ? known : [...dependent].filter((op) => !read.has(op) && !op.def);
  if (results.length === 0) return undefined;
  const specsOf = (ops: readonly Operation[]): SignatureSpec['inputs'] =>
    dictionary(ops.map((op) => [op.name, denseSpec(op)]));
  return { inputs: specsOf([...ancestorsOf(results)].filter(isPlaceholder)), outputs: specsOf(results) };
}

/** The specs with their tensors renamed; the same object if no name changes. */
export function renamedSpecs(
  specs: Readonly<Record<string, SignatureSpec>>,
  rename: (name: string) => string,
): Readonly<Record<string, SignatureSpec>> {
  let isChanged = false;
  const each = <Value>(record: Readonly<Record<string, Value>>, change: (value: Value) => Value) =>
    dictionary(Object.entries(record).map(([key, value]) => [key, change(value)]));
  const renameValue = (value: ValueSpec): ValueSpec => {
    const tensorNames = value.tensorNames.map(rename);
    isChanged ||= tensorNames.some((name, i) => name !== value.tensorNames[i]);
    return { ...value, tensorNames };
  };
  const renamed = each(specs, (spec) => ({
    ...spec,
    inputs: each(spec.inputs, renameValue),
    outputs: each(spec.outputs, renameValue),
  }));
  return isChanged ? renamed : specs;
}

export function describeValue({ kind, dtype, shape }: ValueSpec): string {
  return `${kind === 'dense' ? '' : `${kind} `}${dtype}${shape.dims === null ? '[...]' : shape}`;
}

/** `{ x: float32[?,3], scale?: float32[] }` */
export function describeValues(values: Readonly<Record<string, ValueSpec>>): string {
  const fields = Object.entries(values).map(
    ([key, spec]) => `${key}${spec.isOptional ? '?' : ''}: ${describeValue(spec)}`,
  );
  return fields.length === 0 ? '{}' : `{ ${fields.join(', ')} }`;
}

/** What a call feeds and asks for. An output may name an op that has no value, such as a training step. */
export function requestOf(
  { inputs, outputs }: SignatureSpec,
  graph: Graph,
): { feeds: string[]; fetches: string[]; targets: string[] } {
  const namesIn = (values: SignatureSpec['inputs']): string[] => [
    ...new Set(Object.values(values).flatMap(({ tensorNames }) => tensorNames)),
  ];
  const isTarget = (name: string): boolean => graph.findOperation(name)?.outputs.length === 0;
  const results = namesIn(outputs);
  return {
    feeds: namesIn(inputs),
    fetches: results.filter((name) => !isTarget(name)),
    targets: results.filter(isTarget),
  };
}

const SPARSE_PARTS = ['indices', 'values', 'dense_shape'];

/** One name for each of the value's `tensorNames`: `x` if it is dense, and otherwise such as `x.values`. */
export function partNames(key: string, { kind, tensorNames }: ValueSpec): string[] {
  return tensorNames.map((_, i) => {
    if (kind === 'dense') return key;
    if (kind === 'sparse') return `${key}.${SPARSE_PARTS[i]}`;
    if (kind === 'ragged') return i === 0 ? `${key}.values` : `${key}.row_splits_${i - 1}`;
    return `${key}.${i}`;
  });
}
