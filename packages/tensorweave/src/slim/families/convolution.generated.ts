// Generated from the op families by `npm run generate:op-defs`. Do not edit.
export { convolutionOps as signatures } from '@tensorweave/op-defs';
export { convolutionShapes as shapes } from '@tensorweave/shape-registry';
export { convolutionKernels as kernels } from '@tensorweave/kernels';
