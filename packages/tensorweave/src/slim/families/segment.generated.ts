// Generated from the op families by `npm run generate:op-defs`. Do not edit.
export { segmentOps as signatures } from '@tensorweave/op-defs';
export { segmentShapes as shapes } from '@tensorweave/shape-registry';
export { segmentKernels as kernels } from '@tensorweave/kernels';
