export type {
  CompiledRegion,
  Engine,
  EngineFactory,
  EngineOptions,
  Region,
  RegionNode,
  RegionValue,
} from '@tensorweave/compiler';
export type { Callable, SessionRunOptions } from './bare-session.js';
export {
  type Backend,
  type Configuration,
  configure,
  currentConfiguration,
  type RuntimeOptions,
} from './configuration.js';
export { EagerExecutor, type EagerOptions, type PreparedOp } from './eager.js';
export type { RunOptions } from './execute/run.js';
export { FunctionRunner } from './function-runner.js';
/** @internal */
export * from './internal.js';
export { calleesOf } from './lower/callees.js';
export { type NodeTiming, type OpTiming, type Profile, profile } from './profile.js';
export {
  type CallableSpec,
  checkFeed,
  type FeedValue,
  resolveRequest,
  type TargetRef,
  type TensorRef,
} from './request.js';
export { evaluateConstantOp, findMissingOps, foldWithKernels, Session } from './standard.js';
