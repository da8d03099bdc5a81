// Generated from the op families by `npm run generate:op-defs`. Do not edit.
export { tablesOps as signatures } from '@tensorweave/op-defs';
export { tablesShapes as shapes } from '@tensorweave/shape-registry';
export { tablesKernels as kernels } from '@tensorweave/kernels';
