// Generated from the op families by `npm run generate:op-defs`. Do not edit.
export { functionsOps as signatures } from '@tensorweave/op-defs';
export { functionsShapes as shapes } from '@tensorweave/shape-registry';
