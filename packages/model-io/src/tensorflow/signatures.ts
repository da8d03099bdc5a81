// Reads SignatureDefs.
import { decodeTensor, findTensor, type Graph, shapeFromProto } from '@tensorweave/graph-core';
import { type SignatureDef, type TensorInfo, TypeSpecProto } from '@tensorweave/protos';
import { baseDType, dtypeFromNumber, TensorShape } from '@tensorweave/tensor';
import { dictionary, type SignatureSpec, type ValueSpec } from '../model/signature-spec.js';

function kindOf({ cooSparse, compositeTensor }: TensorInfo): ValueSpec['kind'] {
  if (!compositeTensor) return cooSparse ? 'sparse' : 'dense';
  const { SPARSE_TENSOR_SPEC, RAGGED_TENSOR_SPEC } = TypeSpecProto.TypeSpecClass;
  const specClass = compositeTensor.typeSpec?.typeSpecClass;
  return specClass === SPARSE_TENSOR_SPEC
    ? 'sparse'
    : specClass === RAGGED_TENSOR_SPEC
      ? 'ragged'
      : 'composite';
}

function tensorNamesOf({ name, cooSparse, compositeTensor }: TensorInfo): string[] {
  if (cooSparse)
    return [cooSparse.indicesTensorName, cooSparse.valuesTensorName, cooSparse.denseShapeTensorName];
  return compositeTensor ? compositeTensor.components.flatMap(tensorNamesOf) : [name ?? ''];
}

function valueSpec(info: TensorInfo, graph: Graph): ValueSpec {
  const typeSpec = info.compositeTensor?.typeSpec;
  const kind = kindOf(info);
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

export function readSignatureDef(def: SignatureDef, graph: Graph): Omit<SignatureSpec, 'name'> {
  const inputSpec = (key: string, info: TensorInfo): ValueSpec => {
    const spec = valueSpec(info, graph);
    if (Object.hasOwn(def.defaults, key))
      return { ...spec, isOptional: true, defaultValue: decodeTensor(def.defaults[key]) };
    const isOptional =
      spec.kind === 'dense' && findTensor(graph, spec.tensorNames[0])?.op.type === 'PlaceholderWithDefault';
    return { ...spec, isOptional };
  };
  return {
    methodName: def.methodName,
    inputs: dictionary(Object.entries(def.inputs).map(([key, info]) => [key, inputSpec(key, info)])),
    outputs: dictionary(Object.entries(def.outputs).map(([key, info]) => [key, valueSpec(info, graph)])),
  };
}
