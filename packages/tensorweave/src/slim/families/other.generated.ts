// Generated from the op families by `npm run generate:op-defs`. Do not edit.
export { otherOps as signatures } from '@tensorweave/op-defs';
