// The tables of TFLite's schema that describe a model. Each operator's options are beside its rule.
import {
  bool,
  bytes,
  type Fields,
  float32,
  int32,
  int64,
  string,
  table,
  uint8,
  union,
  unused,
  vectorOf,
} from './flatbuffer.js';

const QUANTIZATION = {
  min: unused,
  max: unused,
  scale: vectorOf(float32),
  zeroPoint: vectorOf(int64),
  detailsType: uint8,
  details: unused,
  quantizedDimension: int32,
};

const DIMENSION_METADATA = {
  isCompressed: bool,
  denseSize: int32,
  segmentsType: uint8,
  segments: union,
  indicesType: uint8,
  indices: union,
};

const SPARSITY = {
  traversalOrder: vectorOf(int32),
  blockMap: vectorOf(int32),
  dimMetadata: vectorOf(table(DIMENSION_METADATA)),
};

const TENSOR = {
  shape: vectorOf(int32),
  type: uint8,
  buffer: int32,
  name: string,
  quantization: table(QUANTIZATION),
  isVariable: bool,
  sparsity: table(SPARSITY),
  shapeSignature: vectorOf(int32),
  hasRank: bool,
};

const OPERATOR = {
  opcodeIndex: int32,
  inputs: vectorOf(int32),
  outputs: vectorOf(int32),
  optionsType: unused,
  options: union,
  customOptions: bytes,
  customOptionsFormat: unused,
  mutatingVariableInputs: unused,
  intermediates: unused,
  largeCustomOptionsOffset: int64,
  largeCustomOptionsSize: int64,
  options2Type: uint8,
  options2: union,
};

const SUBGRAPH = {
  tensors: vectorOf(table(TENSOR)),
  inputs: vectorOf(int32),
  outputs: vectorOf(int32),
  operators: vectorOf(table(OPERATOR)),
  name: string,
};

const TENSOR_MAP = { name: string, tensorIndex: int32 };

const SIGNATURE_DEF = {
  inputs: vectorOf(table(TENSOR_MAP)),
  outputs: vectorOf(table(TENSOR_MAP)),
  key: string,
  deprecatedTag: unused,
  subgraphIndex: int32,
};

const OPERATOR_CODE = {
  deprecatedBuiltinCode: uint8,
  customCode: string,
  version: unused,
  builtinCode: int32,
};

export const MODEL = {
  version: int32,
  operatorCodes: vectorOf(table(OPERATOR_CODE)),
  subgraphs: vectorOf(table(SUBGRAPH)),
  description: unused,
  buffers: vectorOf(table({ data: bytes, offset: int64, size: int64 })),
  metadataBuffer: unused,
  metadata: unused,
  signatureDefs: vectorOf(table(SIGNATURE_DEF)),
};

export type OperatorCodeTable = Fields<typeof OPERATOR_CODE>;
export type SignatureTable = Fields<typeof SIGNATURE_DEF>;
export type SparsityTable = Fields<typeof SPARSITY>;
export type TensorTable = Fields<typeof TENSOR>;
