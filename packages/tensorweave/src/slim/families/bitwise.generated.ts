// Generated from the op families by `npm run generate:op-defs`. Do not edit.
export { bitwiseOps as signatures } from '@tensorweave/op-defs';
export { bitwiseShapes as shapes } from '@tensorweave/shape-registry';
export { bitwiseKernels as kernels } from '@tensorweave/kernels';
