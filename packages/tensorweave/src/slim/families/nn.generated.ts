// Generated from the op families by `npm run generate:op-defs`. Do not edit.
export { nnOps as signatures } from '@tensorweave/op-defs';
export { nnShapes as shapes } from '@tensorweave/shape-registry';
export { nnKernels as kernels } from '@tensorweave/kernels';
