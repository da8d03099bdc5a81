// Generated from the op families by `npm run generate:op-defs`. Do not edit.
export { arrayLayoutOps as signatures } from '@tensorweave/op-defs';
export { arrayLayoutShapes as shapes } from '@tensorweave/shape-registry';
export { arrayLayoutKernels as kernels } from '@tensorweave/kernels';
