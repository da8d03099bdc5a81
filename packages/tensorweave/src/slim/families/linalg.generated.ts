// Generated from the op families by `npm run generate:op-defs`. Do not edit.
export { linalgOps as signatures } from '@tensorweave/op-defs';
export { linalgShapes as shapes } from '@tensorweave/shape-registry';
export { linalgKernels as kernels } from '@tensorweave/kernels';
