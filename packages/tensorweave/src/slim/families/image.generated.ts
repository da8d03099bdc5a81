// Generated from the op families by `npm run generate:op-defs`. Do not edit.
export { imageOps as signatures } from '@tensorweave/op-defs';
export { imageShapes as shapes } from '@tensorweave/shape-registry';
export { imageKernels as kernels } from '@tensorweave/kernels';
