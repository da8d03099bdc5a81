// For sibling packages alone. These names are left out of the types, and may change in any release.
export { loadModelWith } from './model/load.js';
export type { Frontend, Toolkit, VariableInfo } from './model/toolkit.js';
