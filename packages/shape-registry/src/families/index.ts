export { arrayShapes } from './array.js';
export { arrayLayoutShapes } from './array-layout.js';
export { arraySliceShapes } from './array-slice.js';
export { elementwiseShapes } from './elementwise.js';
export { matmulShapes } from './matmul.js';
