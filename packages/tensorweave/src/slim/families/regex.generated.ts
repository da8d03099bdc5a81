// Generated from the op families by `npm run generate:op-defs`. Do not edit.
export { regexOps as signatures } from '@tensorweave/op-defs';
export { regexShapes as shapes } from '@tensorweave/shape-registry';
export { regexKernels as kernels } from '@tensorweave/kernels';
