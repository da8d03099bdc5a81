// Generated from the op families by `npm run generate:op-defs`. Do not edit.
export { optimizersOps as signatures } from '@tensorweave/op-defs';
export { optimizersShapes as shapes } from '@tensorweave/shape-registry';
export { optimizersKernels as kernels } from '@tensorweave/kernels';
