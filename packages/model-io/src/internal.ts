// For sibling packages alone. These names are left out of the types, and may change in any release.

export { findInner, inlinedCopy } from './model/inner-names.js';
export { loadModelWith } from './model/load.js';
export { instanceOf } from './model/model.js';
export { dictionary, partNames } from './model/signature-spec.js';
export type { Frontend, Toolkit, VariableInfo } from './model/toolkit.js';
export { vocabularyKernels } from './model/vocabulary-kernels.js';
export { type MemberOutline, outlineOf, type TraceOutline } from './objects/outline.js';
export { entriesOf } from './sources/memory.js';
export { hasScheme } from './sources/node.js';
