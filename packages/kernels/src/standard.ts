import * as families from './families.js';
import { KernelRegistry } from './registry.js';

/** The kernels of TensorFlow's ops. To add or replace some for one session or model, `extend()` it. */
export const standardKernels: KernelRegistry = new KernelRegistry(
  Object.assign({}, ...Object.values(families)),
);
