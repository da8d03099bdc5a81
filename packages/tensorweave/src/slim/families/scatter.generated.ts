// Generated from the op families by `npm run generate:op-defs`. Do not edit.
export { scatterOps as signatures } from '@tensorweave/op-defs';
export { scatterShapes as shapes } from '@tensorweave/shape-registry';
export { scatterKernels as kernels } from '@tensorweave/kernels';
