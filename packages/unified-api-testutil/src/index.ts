// Run one model eagerly and as a function, and compare. Failures are thrown, so any test runner will do.
export { checkGradients, type GradientCheckOptions } from './check-gradients.js';
export {
  assertClose,
  type Difference,
  type Expected,
  findDifference,
  MismatchError,
  type Tolerance,
} from './closeness.js';
export {
  type AsyncExecutionContext,
  buildFunction,
  buildImmediateExecutionContext,
  createParamsForInputs,
  getValue,
} from './contexts.js';
export { type TensorMatchers, tensorMatchers } from './matchers.js';
export { ALL_MODES, type ContextMode, type Mode, type ModeOptions, type WithContexts } from './modes.js';
export { type EverywhereOptions, runEverywhere } from './run-everywhere.js';
export { type Model, type RunModelOptions, runModel } from './run-model.js';
