// Generated from the op families by `npm run generate:op-defs`. Do not edit.
export { variablesOps as signatures } from '@tensorweave/op-defs';
export { variablesShapes as shapes } from '@tensorweave/shape-registry';
export { variablesKernels as kernels } from '@tensorweave/kernels';
