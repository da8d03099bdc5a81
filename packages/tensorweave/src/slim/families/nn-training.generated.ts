// Generated from the op families by `npm run generate:op-defs`. Do not edit.
export { nnTrainingOps as signatures } from '@tensorweave/op-defs';
export { nnTrainingShapes as shapes } from '@tensorweave/shape-registry';
export { nnTrainingKernels as kernels } from '@tensorweave/kernels';
