// Generated from the op families by `npm run generate:op-defs`. Do not edit.
export { convolutionNdOps as signatures } from '@tensorweave/op-defs';
export { convolutionNdShapes as shapes } from '@tensorweave/shape-registry';
export { convolutionNdKernels as kernels } from '@tensorweave/kernels';
