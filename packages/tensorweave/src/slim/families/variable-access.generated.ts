// Generated from the op families by `npm run generate:op-defs`. Do not edit.
export { variableAccessOps as signatures } from '@tensorweave/op-defs';
export { variableAccessShapes as shapes } from '@tensorweave/shape-registry';
export { variableAccessKernels as kernels } from '@tensorweave/kernels';
