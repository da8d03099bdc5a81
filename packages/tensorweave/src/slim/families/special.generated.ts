// Generated from the op families by `npm run generate:op-defs`. Do not edit.
export { specialOps as signatures } from '@tensorweave/op-defs';
export { specialShapes as shapes } from '@tensorweave/shape-registry';
export { specialKernels as kernels } from '@tensorweave/kernels';
