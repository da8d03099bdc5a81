// Generated from the op families by `npm run generate:op-defs`. Do not edit.
export { sparseOps as signatures } from '@tensorweave/op-defs';
export { sparseShapes as shapes } from '@tensorweave/shape-registry';
export { sparseKernels as kernels } from '@tensorweave/kernels';
