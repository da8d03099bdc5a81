import * as families from './families.js';
import { ShapeRegistry } from './registry.js';

/** The shape functions of TensorFlow's ops. To add or replace some, `extend()` it. */
export const standardShapes: ShapeRegistry = new ShapeRegistry(
  Object.assign({}, ...Object.values(families)),
).markStandard();
