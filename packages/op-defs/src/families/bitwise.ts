// Generated from TensorFlow 2.19's op registry by `npm run generate:op-defs`. Do not edit.
import type { OpTable } from '../signature.js';

export const bitwiseOps: OpTable = {
  Bitcast: '(input: T) -> (output: type); T: type in floating|integer|complex|quantized; type: type in floating|integer|complex|quantized',
  BitwiseAnd: '(x: T, y: T) -> (z: T); T: type in integer',
  BitwiseOr: '(x: T, y: T) -> (z: T); T: type in integer',
  BitwiseXor: '(x: T, y: T) -> (z: T); T: type in integer',
  Invert: '(x: T) -> (y: T); T: type in integer',
  LeftShift: '(x: T, y: T) -> (z: T); T: type in integer',
  PopulationCount: '(x: T) -> (y: uint8); T: type in integer',
  RightShift: '(x: T, y: T) -> (z: T); T: type in integer',
};
