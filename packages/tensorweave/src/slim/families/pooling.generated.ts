// Generated from the op families by `npm run generate:op-defs`. Do not edit.
export { poolingOps as signatures } from '@tensorweave/op-defs';
export { poolingShapes as shapes } from '@tensorweave/shape-registry';
export { poolingKernels as kernels } from '@tensorweave/kernels';
