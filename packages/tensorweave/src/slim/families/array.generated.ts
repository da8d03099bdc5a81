// Generated from the op families by `npm run generate:op-defs`. Do not edit.
export { arrayOps as signatures } from '@tensorweave/op-defs';
export { arrayShapes as shapes } from '@tensorweave/shape-registry';
export { arrayKernels as kernels } from '@tensorweave/kernels';
