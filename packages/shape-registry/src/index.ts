export * from './common.js';
export { InferenceContext, type InferenceNode, type InputFacts, type TensorFacts } from './context.js';
export { type InputLike, ShapeRegistry } from './registry.js';
export { type InferredOutput, inferOutputs, type ShapeFunction, type ShapeTable } from './shape-function.js';
export { standardShapes } from './standard.js';
export * from './vocabulary.js';
