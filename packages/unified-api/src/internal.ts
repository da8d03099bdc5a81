// For sibling packages alone. These names are left out of the types, and may change in any release.
export { CallOrder } from './places/call-order.js';
export { checkTimeout, Deadline } from './places/deadline.js';
export { hasOwnState, mayWrite, onlyReads, operationsUnder } from './places/effects.js';
export { Mirror, Mirrors } from './places/mirrors.js';
export { type State, stateOf } from './places/state.js';
export { preparerOf, twinOf, type ValueCall, withValues } from './places/twin.js';
export { checkOptions } from './values.js';
