// Generated from the op families by `npm run generate:op-defs`. Do not edit.
export { rearrangeOps as signatures } from '@tensorweave/op-defs';
export { rearrangeShapes as shapes } from '@tensorweave/shape-registry';
export { rearrangeKernels as kernels } from '@tensorweave/kernels';
