// Generated from the op families by `npm run generate:op-defs`. Do not edit.
export { fusedOps as signatures } from '@tensorweave/op-defs';
export { fusedShapes as shapes } from '@tensorweave/shape-registry';
export { fusedKernels as kernels } from '@tensorweave/kernels';
