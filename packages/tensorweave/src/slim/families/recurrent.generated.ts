// Generated from the op families by `npm run generate:op-defs`. Do not edit.
export { recurrentOps as signatures } from '@tensorweave/op-defs';
export { recurrentShapes as shapes } from '@tensorweave/shape-registry';
export { recurrentKernels as kernels } from '@tensorweave/kernels';
