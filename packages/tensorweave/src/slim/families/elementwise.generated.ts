// Generated from the op families by `npm run generate:op-defs`. Do not edit.
export { elementwiseOps as signatures } from '@tensorweave/op-defs';
export { elementwiseShapes as shapes } from '@tensorweave/shape-registry';
export { elementwiseKernels as kernels } from '@tensorweave/kernels';
