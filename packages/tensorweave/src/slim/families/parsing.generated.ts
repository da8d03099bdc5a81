// Generated from the op families by `npm run generate:op-defs`. Do not edit.
export { parsingOps as signatures } from '@tensorweave/op-defs';
export { parsingShapes as shapes } from '@tensorweave/shape-registry';
export { parsingKernels as kernels } from '@tensorweave/kernels';
