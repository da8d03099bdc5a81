// Generated from the op families by `npm run generate:op-defs`. Do not edit.
export { tensorListOps as signatures } from '@tensorweave/op-defs';
export { tensorListShapes as shapes } from '@tensorweave/shape-registry';
export { tensorListKernels as kernels } from '@tensorweave/kernels';
