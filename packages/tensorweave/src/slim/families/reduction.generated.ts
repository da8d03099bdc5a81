// Generated from the op families by `npm run generate:op-defs`. Do not edit.
export { reductionOps as signatures } from '@tensorweave/op-defs';
export { reductionShapes as shapes } from '@tensorweave/shape-registry';
export { reductionKernels as kernels } from '@tensorweave/kernels';
