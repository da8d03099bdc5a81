// Generated from the op families by `npm run generate:op-defs`. Do not edit.
export { arraySliceOps as signatures } from '@tensorweave/op-defs';
export { arraySliceShapes as shapes } from '@tensorweave/shape-registry';
export { arraySliceKernels as kernels } from '@tensorweave/kernels';
