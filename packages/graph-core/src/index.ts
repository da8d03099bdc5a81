// Build, check, edit, read and write TensorFlow graphs.
export { createFunction } from './built-function.js';
export { type Callee, functionalKindOf, functionRefsOf, functionsCalledBy } from './callees.js';
export { type ExportOptions, exportGraphDef, exportGraphDefText, toGraphDef } from './export/graph-def.js';
export { exportMetaGraph } from './export/meta-graph.js';
export type { GraphFunction } from './function-library.js';
export { type CreateOpOptions, Graph, type GraphOptions } from './graph.js';
export {
  GraphTensor,
  isGraphTensor,
  resourceHandleShapeAndType,
  tryEvaluateConstant,
} from './graph-tensor.js';
export { type GraphElements, type ImportOptions, importGraphDef } from './import/graph-def.js';
export { importMetaGraph } from './import/meta-graph.js';
export { type ConstantEvaluator, setConstantEvaluator } from './inference/values.js';
export { Operation } from './operation.js';
export { dependenciesFirst, isBackEdge, topologicalOrder } from './order.js';
export type { MessageSource } from './proto/bytes.js';
export { shapeFromProto, shapeToProto } from './proto/shape.js';
export { tensorFromProto, tensorToProto } from './proto/tensor.js';
export { standardFlops } from './stats/flops.js';
export { type OpStat, OpStats, type StatContext, type StatTotal } from './stats/op-stats.js';
