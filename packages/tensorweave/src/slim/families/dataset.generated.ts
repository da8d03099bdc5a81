// Generated from the op families by `npm run generate:op-defs`. Do not edit.
export { datasetOps as signatures } from '@tensorweave/op-defs';
export { datasetShapes as shapes } from '@tensorweave/shape-registry';
export { datasetKernels as kernels } from '@tensorweave/kernels';
