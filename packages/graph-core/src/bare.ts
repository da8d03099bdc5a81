// Graphs over registries of one's own, with none of TensorFlow's tables and no protobuf.
export { BareGraph, type BareGraphOptions, type CreateOpOptions } from './bare-graph.js';
export { createFunction } from './built-function.js';
export { type Callee, functionalKindOf, functionRefsOf, functionsCalledBy } from './callees.js';
export { type ExtractOptions, extractSubgraph } from './edit/extract.js';
export { ancestorsOf } from './edit/remove.js';
export type { ReplaceOptions } from './edit/replace.js';
export { declaredGradientOf, type GraphFunction, memoizeByFunction } from './function-library.js';
export { GraphTensor, isGraphTensor, tryEvaluateConstant } from './graph-tensor.js';
export { type ConstantEvaluator, setConstantEvaluator } from './inference/evaluator.js';
export { currentName, findTensor, knownShape } from './lookup.js';
export { defineOps, type OpSet } from './op-sets/define-ops.js';
export type { AttrSpec, AttrsOf, KnownOutput, OpEntry } from './op-sets/entry.js';
export { Operation, type StandardOperation } from './operation.js';
export { dependenciesFirst, isBackEdge, topologicalOrder } from './order.js';
export {
  type OpStat,
  OpStats,
  type StatContext,
  type StatTotal,
  type SymbolicStatTotal,
} from './stats/op-stats.js';
export {
  type DimConflict,
  type DimSizes,
  inferSymbolic,
  type SymbolicDim,
  type SymbolicShape,
  type SymbolicShapes,
} from './symbolic/symbolic-shapes.js';
