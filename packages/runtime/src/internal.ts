// For sibling packages alone. These names are left out of the types, and may change in any release.
export { BareSession, checkLive } from './bare-session.js';
export { withDefaults } from './configuration.js';
export { evaluatorWith } from './constant-evaluator.js';
// What a device's linker shares with the synchronous one.
export { type BodyRunner, type DeviceLinker, Environment, type RuntimeDefaults } from './environment.js';
export { isTrue, scalarInput } from './execute/control-flow.js';
export { assignSlots, gather, link, type PlanStep } from './execute/link.js';
export type { PlannedRegion } from './execute/region-call.js';
export { type Computation, oneCallDeeper, type Recorder, type Run, startRun, within } from './execute/run.js';
export { computationOf, halves, nodeStep, partition, stepsOf } from './execute/steps.js';
export type { Request } from './lower/lower.js';
export { startProfile } from './profile.js';
export {
  CALL,
  DEAD,
  Effect,
  FRAME,
  LATER_STAGE,
  MERGE,
  type Node,
  type Program,
  SWITCH,
  type Value,
} from './program.js';
export { findMissingKernels } from './request.js';
export { Runner } from './runner.js';
export { STANDARD_DEFAULTS } from './standard.js';
