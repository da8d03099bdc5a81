import * as families from './families/index.js';
import { GradientRegistry } from './registry.js';

/** The gradients of TensorFlow's ops. To add or replace some for one tape or call, `extend()` it. */
export const standardGradients: GradientRegistry = new GradientRegistry(
  Object.assign({}, ...Object.values(families)),
).markStandard();
