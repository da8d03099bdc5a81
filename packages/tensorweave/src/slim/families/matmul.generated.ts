// Generated from the op families by `npm run generate:op-defs`. Do not edit.
export { matmulOps as signatures } from '@tensorweave/op-defs';
export { matmulShapes as shapes } from '@tensorweave/shape-registry';
export { matmulKernels as kernels } from '@tensorweave/kernels';
