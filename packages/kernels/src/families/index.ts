export { elementwiseBinaryKernels } from './elementwise-binary.js';
export { elementwiseCastKernels } from './elementwise-cast.js';
export { elementwiseLogicKernels } from './elementwise-logic.js';
export { elementwiseUnaryKernels } from './elementwise-unary.js';
export { variablesKernels } from './variables.js';
