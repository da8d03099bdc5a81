// Generated from the op families by `npm run generate:op-defs`. Do not edit.
export { stringsOps as signatures } from '@tensorweave/op-defs';
export { stringsShapes as shapes } from '@tensorweave/shape-registry';
export { stringsKernels as kernels } from '@tensorweave/kernels';
