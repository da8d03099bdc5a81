// Generated from the op families by `npm run generate:op-defs`. Do not edit.
export { raggedOps as signatures } from '@tensorweave/op-defs';
export { raggedShapes as shapes } from '@tensorweave/shape-registry';
export { raggedKernels as kernels } from '@tensorweave/kernels';
