// Everything in one import. What only builders of frameworks need stays in its own package.
export * from '@tensorweave/autodiff';
export {
  type ConstantEvaluator,
  type CreateOpOptions,
  createFunction,
  type DimConflict,
  type DimSizes,
  defineOps,
  type ExportOptions,
  type ExtractOptions,
  exportGraphDef,
  exportGraphDefText,
  exportMetaGraph,
  extractSubgraph,
  type GraphFunction,
  type GraphOptions,
  GraphTensor,
  type ImportOptions,
  inferSymbolic,
  isGraphTensor,
  type OpEntry,
  Operation,
  type OpSet,
  OpStats,
  resourceHandleShapeAndType,
  type StandardOperation,
  type SymbolicDim,
  type SymbolicShape,
  type SymbolicShapes,
  standardFlops,
  toGraphDef,
  topologicalOrder,
} from '@tensorweave/graph-core';
export {
  eliminateCommonSubexpressions,
  foldBatchNorms,
  foldConstants,
  inlineFunctions,
  type OptimizeReport,
  optimizeGraph,
  type Pattern,
  pattern,
  type RewriteOptions,
  type RewriteSite,
  type Rule,
  removeIdentities,
  rewrite,
  rule,
} from '@tensorweave/graph-passes';
export {
  createHandleData,
  decodeHandleData,
  decodeResourceHandle,
  decodeShapeInferenceResult,
  encodeHandleData,
  encodeResourceHandle,
  encodeShapeInferenceResult,
  type FullType,
  formatHandleData,
  type HandleData,
  mergeHandleData,
  relaxHandleData,
  type ShapeAndType,
} from '@tensorweave/handle-data';
export { type Kernel, KernelRegistry, standardKernels } from '@tensorweave/kernels';
export * from '@tensorweave/model-io';
export {
  type Attrs,
  type AttrsLike,
  type OpAttrs,
  type OpAttrsLike,
  type OpName,
  OpRegistry,
  standardOps,
} from '@tensorweave/op-defs';
export {
  type Backend,
  type CompiledRegion,
  type Configuration,
  configure,
  type Engine,
  type EngineFactory,
  type EngineOptions,
  type Profile,
  profile,
  type Region,
  type RegionNode,
  type RegionValue,
  Session,
} from '@tensorweave/runtime';
export {
  InferenceContext,
  type ShapeFunction,
  ShapeRegistry,
  standardShapes,
} from '@tensorweave/shape-registry';
export * from '@tensorweave/should-use';
export {
  type DType,
  type ErrorCode,
  isTensor,
  isTensorweaveError,
  type Limits,
  type ShapeLike,
  setLimits,
  Tensor,
  TensorShape,
  TensorSpec,
  type TensorValue,
  TensorweaveError,
  tensor,
  tensorFromBytes,
  tensorSpec,
} from '@tensorweave/tensor';
export * from '@tensorweave/trace-type';
export * from '@tensorweave/unified-api';
export * from '@tensorweave/workers';
export { Graph, importGraphDef, importMetaGraph, tryEvaluateConstant } from './graph.js';
