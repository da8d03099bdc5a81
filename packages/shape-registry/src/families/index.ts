export { matmulShapes } from './matmul.js';
