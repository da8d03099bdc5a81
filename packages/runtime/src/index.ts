export type {
  CompiledRegion,
  Engine,
  EngineFactory,
  EngineOptions,
  Region,
  RegionNode,
  RegionValue,
} from '@tensorweave/compiler';
export {
  type Backend,
  type Configuration,
  configure,
  currentConfiguration,
  type RuntimeOptions,
} from './configuration.js';
export { evaluateConstantOp, foldWithKernels } from './constant-evaluator.js';
export { EagerExecutor, type EagerOptions, type PreparedOp } from './eager.js';
export type { RunOptions } from './execute/run.js';
export { FunctionRunner } from './function-runner.js';
export { calleesOf } from './lower/callees.js';
export { type NodeTiming, type OpTiming, type Profile, profile } from './profile.js';
export {
  type CallableSpec,
  checkFeed,
  type FeedValue,
  findMissingOps,
  resolveRequest,
  type TargetRef,
  type TensorRef,
} from './request.js';
export { type Callable, Session, type SessionRunOptions } from './session.js';
