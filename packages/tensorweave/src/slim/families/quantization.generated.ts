// Generated from the op families by `npm run generate:op-defs`. Do not edit.
export { quantizationOps as signatures } from '@tensorweave/op-defs';
export { quantizationShapes as shapes } from '@tensorweave/shape-registry';
export { quantizationKernels as kernels } from '@tensorweave/kernels';
