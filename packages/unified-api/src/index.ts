// Write a function once, and run it eagerly or as a traced graph.
export { ExecutionContext } from './context/context.js';
export { currentContext, device, initScope, withContext, withGraph } from './context/current.js';
export {
  GraphContext,
  type GraphContextOptions,
  type NodeOptions,
  type ParameterOptions,
} from './context/graph-context.js';
export type { ClosedFunction } from './context/graph-functions.js';
export { ImmediateContext, type ImmediateContextOptions } from './context/immediate.js';
export { type OpExecutor, runOpByOp } from './context/op-by-op.js';
export {
  type FunctionalOp,
  type OpRecorder,
  type RecordedOp,
  withoutRecording,
  withRecorder,
} from './context/recording.js';
export { activeRecorders, isTracing } from './context/scope.js';
export {
  cond,
  type LoopState,
  type NextOf,
  type Tensors,
  type WhileOptions,
  whileLoop,
} from './control-flow.js';
export { Dataset, type ElementOf, type ShuffleOptions } from './dataset.js';
export { DatasetIterator } from './dataset-iterator.js';
export { assert, assertEqual, print, variablesInitializer } from './effects.js';
export { convertToTensor, executeOp, executeStandardOp } from './execute.js';
export { callFunction, traceGraphFunction, uniqueFunctionName } from './function/call.js';
export {
  type ConcreteFunction,
  isConcreteFunction,
  type PreparedCall,
} from './function/concrete-function.js';
export {
  type FunctionOptions,
  isTracedFunction,
  runFunctionsEagerly,
  type TracedFunction,
  type TracedMembers,
  traced,
  traced as function,
} from './function/traced-function.js';
/** @internal */
export * from './internal.js';
export * from './ops/index.js';
export type { CallOptions } from './places/deadline.js';
export type { Runnable } from './places/twin.js';
export { RaggedTensor, RaggedTensorSpec, raggedTensorSpec } from './ragged.js';
export { TensorArray, type TensorArrayOptions } from './tensor-array.js';
export type { Symbolic, TensorHandle, TensorLike } from './values.js';
export { Variable, type VariableHandle, type VariableOptions } from './variable.js';
