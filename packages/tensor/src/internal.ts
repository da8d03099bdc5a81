// For sibling packages alone. These names are left out of the types, and may change in any release.
export { asBytes } from './bytes.js';
export { isVariable } from './create.js';
export { type Deferred, deferredOf, deferredTensor, renewed } from './deferred.js';
export { describe } from './describe.js';
export { redactUrls } from './redact.js';
export { serialOf } from './serial.js';
export { MAX_RANK } from './shape.js';
export { decodeText } from './text.js';
