// Generated from the op families by `npm run generate:op-defs`. Do not edit.
export { audioOps as signatures } from '@tensorweave/op-defs';
export { audioShapes as shapes } from '@tensorweave/shape-registry';
export { audioKernels as kernels } from '@tensorweave/kernels';
