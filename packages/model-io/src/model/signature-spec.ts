// What a signature takes and gives.
import {
  type Graph,
  type GraphTensor,
  type Operation,
  shapeFromProto,
  tensorFromProto,
} from '@tensorweave/graph-core';
import { type SignatureDef, type TensorInfo, TypeSpecProto } from '@tensorweave/protos';
import {
  baseDType,
  type DType,
  dtypeFromNumber,
  isTensorweaveError,
  type Tensor,
  TensorShape,
} from '@tensorweave/tensor';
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

export function findTensor(graph: Graph, name: string): GraphTensor | undefined {
  const [, opName, index = '0'] = /^(.*?)(?::(\d+))?$/s.exec(name) as RegExpExecArray;
  return graph.findOperation(opName)?.outputs[Number(index)];
}

const KINDS = new Map<unknown, ValueSpec['kind']>([
  [TypeSpecProto.TypeSpecClass.SPARSE_TENSOR_SPEC, 'sparse'],
  [TypeSpecProto.TypeSpecClass.RAGGED_TENSOR_SPEC, 'ragged'],
]);

function tensorNamesOf({ name, cooSparse, compositeTensor }: TensorInfo): string[] {
  if (cooSparse)
    return [cooSparse.indicesTensorName, cooSparse.valuesTensorName, cooSparse.denseShapeTensorName];
  return compositeTensor ? compositeTensor.components.flatMap(tensorNamesOf) : [name ?? ''];
}

function valueSpec(info: TensorInfo, graph: Graph): ValueSpec {
  const typeSpec = info.compositeTensor?.typeSpec;
  const kind = info.compositeTensor
    ? (KINDS.get(typeSpec?.typeSpecClass) ?? 'composite')
    : info.cooSparse
      ? 'sparse'
      : 'dense';
  const tensorNames = tensorNamesOf(info);
  // The state of a sparse or ragged spec opens with its shape.
  const shape = info.tensorShape ?? typeSpec?.typeState?.tupleValue?.values[0]?.tensorShapeValue;
  const values = findTensor(graph, tensorNames[kind === 'sparse' ? 1 : 0] ?? '');
  return {
    kind,
    dtype: baseDType(values && values.dtype !== 'unknown' ? values.dtype : dtypeFromNumber(info.dtype)),
    shape: shape ? shapeFromProto(shape) : TensorShape.UNKNOWN,
    tensorNames,
    isOptional: false,
  };
}

export function signatureSpec(name: string, def: SignatureDef, graph: Graph): SignatureSpec {
  const inputSpec = (key: string, info: TensorInfo): ValueSpec => {
    const spec = valueSpec(info, graph);
    if (Object.hasOwn(def.defaults, key))
      return { ...spec, isOptional: true, defaultValue: tensorFromProto(def.defaults[key]) };
    const isOptional =
      spec.kind === 'dense' && findTensor(graph, spec.tensorNames[0])?.op.type === 'PlaceholderWithDefault';
    return { ...spec, isOptional };
  };
  return {
    name,
    methodName: def.methodName,
    inputs: dictionary(Object.entries(def.inputs).map(([key, info]) => [key, inputSpec(key, info)])),
    outputs: dictionary(Object.entries(def.outputs).map(([key, info]) => [key, valueSpec(info, graph)])),
  };
}

function knownShape(tensor: GraphTensor): TensorShape {
  try {
    return tensor.shape;
  } catch (error) {
    // Running the graph reports the fault, with the shapes that were fed.
    if (isTensorweaveError(error)) return TensorShape.UNKNOWN;
    throw error;
  }
}

/** For a graph with no signature: the tensors that nothing reads are outputs, and the placeholders behind them inputs. */
export function inferSignatureSpec(name: string, graph: Graph): SignatureSpec | undefined {
  const read = new Set(
    graph.operations.flatMap((op) => [...op.inputs.map((input) => input.op), ...op.controlInputs]),
  );
  const isInput = ({ type }: Operation): boolean => /^Placeholder(V2|WithDefault)?$/.test(type);
  const dependent = new Set(graph.operations.filter(isInput));
  for (const op of dependent)
    for (const output of op.outputs) for (const reader of output.consumers) dependent.add(reader);
  const isResult = (op: Operation): boolean =>
    !read.has(op) && !isInput(op) && op.outputs.length > 0 && !/_ref$|^resource$/.test(op.outputs[0].dtype);
  const known = [...dependent].filter(isResult);
  // An op with no signature shows no output if nothing reads it. Calling the signature then lists the missing ops.
  const results = known.length > 0 ? known : [...dependent].filter((op) => !read.has(op) && !op.def);
  if (results.length === 0) return undefined;
  const describe = (op: Operation): [string, ValueSpec] => [
    op.name,
    {
      kind: 'dense',
      dtype: baseDType(op.outputs[0]?.dtype ?? 'unknown'),
      shape: op.outputCount > 0 ? knownShape(op.outputs[0]) : new TensorShape(null),
      tensorNames: [`${op.name}:0`],
      isOptional: op.type === 'PlaceholderWithDefault',
    },
  ];
  const inputs = [...ancestorsOf(results)].filter(isInput);
  return {
    name,
    methodName: PREDICT_METHOD,
    inputs: dictionary(inputs.map(describe)),
    outputs: dictionary(results.map(describe)),
  };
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
