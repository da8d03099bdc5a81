// Gradients of eager code, traced code and graphs, and the optimizers that use them.
export { customGradient, type WithGradient } from './custom-gradient.js';
export { type Gradient, type GradientContext, type InputGradient, NOT_DIFFERENTIABLE } from './gradient.js';
export { gradients } from './graph-gradients.js';
export { Adam, type AdamOptions, AdamW } from './optimizers/adam.js';
export {
  Optimizer,
  type OptimizerOptions,
  type Schedule,
  type Slot,
  type Update,
} from './optimizers/optimizer.js';
export { SGD, type SGDOptions } from './optimizers/sgd.js';
export { GradientRegistry } from './registry.js';
export type { GradientOptions } from './seeds.js';
export { standardGradients } from './standard.js';
export {
  type GradientsOf,
  GradientTape,
  type Sources,
  type TapeOptions,
  type Target,
  valueAndGrad,
} from './tape.js';
