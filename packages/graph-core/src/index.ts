// Build, check, edit, read and write TensorFlow graphs.
export * from './bare.js';
export { type ExportOptions, exportGraphDef, exportGraphDefText, toGraphDef } from './export/graph-def.js';
export { exportMetaGraph } from './export/meta-graph.js';
export { Graph, type GraphOptions } from './graph.js';
export { type GraphElements, type ImportIntoOptions, importGraphDefInto } from './import/graph-def.js';
export { importMetaGraphInto } from './import/meta-graph.js';
export { type ImportOptions, importGraphDef, importMetaGraph } from './import/standard.js';
/** @internal */
export * from './internal.js';
export type { BinarySource } from './proto/bytes.js';
export { resourceHandleShapeAndType } from './proto/handle-data.js';
export { shapeFromProto, shapeToProto } from './proto/shape.js';
export { decodeTensor, tensorToProto } from './proto/tensor.js';
export { type MessageSource, tensorFromProto } from './proto/text.js';
export { standardFlops } from './stats/flops.js';
