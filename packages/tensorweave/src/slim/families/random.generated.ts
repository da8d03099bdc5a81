// Generated from the op families by `npm run generate:op-defs`. Do not edit.
export { randomOps as signatures } from '@tensorweave/op-defs';
export { randomShapes as shapes } from '@tensorweave/shape-registry';
export { randomKernels as kernels } from '@tensorweave/kernels';
