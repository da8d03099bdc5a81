// Generated from the op families by `npm run generate:op-defs`. Do not edit.
export { tf1Ops as signatures } from '@tensorweave/op-defs';
export { tf1Shapes as shapes } from '@tensorweave/shape-registry';
export { tf1Kernels as kernels } from '@tensorweave/kernels';
