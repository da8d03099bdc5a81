// Generated from the op families by `npm run generate:op-defs`. Do not edit.
export { ioOps as signatures } from '@tensorweave/op-defs';
export { ioShapes as shapes } from '@tensorweave/shape-registry';
