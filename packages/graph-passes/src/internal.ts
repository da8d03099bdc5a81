// For sibling packages alone. These names are left out of the types, and may change in any release.
export { copyInOrder } from './copy-in-order.js';
export { Inertness } from './effects.js';
