// Generated from the op families by `npm run generate:op-defs`. Do not edit.
export { ctcOps as signatures } from '@tensorweave/op-defs';
export { ctcShapes as shapes } from '@tensorweave/shape-registry';
export { ctcKernels as kernels } from '@tensorweave/kernels';
