export { BareShapeRegistry, type InferOptions, type InputLike } from './bare-registry.js';
export * from './common.js';
export { InferenceContext, type InferenceNode, type InputFacts, type TensorFacts } from './context.js';
export * from './families.js';
export { ShapeRegistry } from './registry.js';
export { type InferredOutput, inferOutputs, type ShapeFunction, type ShapeTable } from './shape-function.js';
export { standardShapes } from './standard.js';
export * from './vocabulary.js';
