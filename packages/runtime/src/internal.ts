// For sibling packages alone. These names are left out of the types, and may change in any release.
export { BareSession } from './bare-session.js';
export { evaluatorWith } from './constant-evaluator.js';
export { findMissingKernels } from './request.js';
