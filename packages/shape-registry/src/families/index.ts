export { elementwiseShapes } from './elementwise.js';
export { matmulShapes } from './matmul.js';
