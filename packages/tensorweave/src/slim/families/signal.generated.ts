// Generated from the op families by `npm run generate:op-defs`. Do not edit.
export { signalOps as signatures } from '@tensorweave/op-defs';
export { signalShapes as shapes } from '@tensorweave/shape-registry';
export { signalKernels as kernels } from '@tensorweave/kernels';
