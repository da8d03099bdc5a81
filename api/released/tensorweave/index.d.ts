/// <reference lib="esnext.disposable" />
export * from "@tensorweave/autodiff";
export { CreateOpOptions, ExportOptions, Graph, GraphFunction, GraphOptions, GraphTensor, ImportOptions, OpStats, Operation, createFunction, exportGraphDef, exportGraphDefText, exportMetaGraph, importGraphDef, importMetaGraph, isGraphTensor, resourceHandleShapeAndType, standardFlops, toGraphDef, topologicalOrder, tryEvaluateConstant } from "@tensorweave/graph-core";
export { FullType, HandleData, ShapeAndType, createHandleData, decodeHandleData, decodeResourceHandle, decodeShapeInferenceResult, encodeHandleData, encodeResourceHandle, encodeShapeInferenceResult, formatHandleData, mergeHandleData, relaxHandleData } from "@tensorweave/handle-data";
export { Kernel, KernelRegistry, standardKernels } from "@tensorweave/kernels";
export * from "@tensorweave/model-io";
export { Attrs, AttrsLike, OpRegistry, standardOps } from "@tensorweave/op-defs";
export { Backend, Configuration, Profile, Session, configure, profile } from "@tensorweave/runtime";
export { InferenceContext, ShapeFunction, ShapeRegistry, standardShapes } from "@tensorweave/shape-registry";
export * from "@tensorweave/should-use";
export { DType, ErrorCode, Limits, ShapeLike, Tensor, TensorShape, TensorSpec, TensorValue, TensorweaveError, isTensor, isTensorweaveError, setLimits, tensor, tensorFromBytes, tensorSpec } from "@tensorweave/tensor";
export * from "@tensorweave/trace-type";
export * from "@tensorweave/unified-api";
