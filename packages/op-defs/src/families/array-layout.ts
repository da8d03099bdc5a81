// Generated from TensorFlow 2.19's op registry by `npm run generate:op-defs`. Do not edit.
import type { OpTable } from '../signature.js';

export const arrayLayoutOps: OpTable = {
  ConjugateTranspose: '(x: T, perm: Tperm) -> (y: T); T: type; Tperm: type in int32|int64 = "int32"',
  MirrorPad: '(input: T, paddings: Tpaddings) -> (output: T); T: type; Tpaddings: type in int32|int64 = "int32"; mode: string in REFLECT|SYMMETRIC',
  MirrorPadGrad: '(input: T, paddings: Tpaddings) -> (output: T); T: type; Tpaddings: type in int32|int64 = "int32"; mode: string in REFLECT|SYMMETRIC',
  Pad: '(input: T, paddings: Tpaddings) -> (output: T); T: type; Tpaddings: type in int32|int64 = "int32"',
  PadV2: '(input: T, paddings: Tpaddings, constant_values: T) -> (output: T); T: type; Tpaddings: type in int32|int64 = "int32"',
  Reverse: '(tensor: T, dims: bool) -> (output: T); T: type in floating|integer|complex|bool|string',
  ReverseSequence: '(input: T, seq_lengths: Tlen) -> (output: T); seq_dim: int; batch_dim: int = 0; T: type; Tlen: type in int32|int64 = "int64"',
  ReverseV2: '(tensor: T, axis: Tidx) -> (output: T); Tidx: type in int32|int64 = "int32"; T: type in floating|integer|complex|bool|string',
  Roll: '(input: T, shift: Tshift, axis: Taxis) -> (output: T); T: type; Tshift: type in int32|int64; Taxis: type in int32|int64',
  Tile: '(input: T, multiples: Tmultiples) -> (output: T); T: type; Tmultiples: type in int32|int64 = "int32"',
  Transpose: '(x: T, perm: Tperm) -> (y: T); T: type; Tperm: type in int32|int64 = "int32"',
};
