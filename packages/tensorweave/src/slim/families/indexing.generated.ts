// Generated from the op families by `npm run generate:op-defs`. Do not edit.
export { indexingOps as signatures } from '@tensorweave/op-defs';
export { indexingShapes as shapes } from '@tensorweave/shape-registry';
export { indexingKernels as kernels } from '@tensorweave/kernels';
