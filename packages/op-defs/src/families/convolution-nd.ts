// Generated from TensorFlow 2.19's op registry by `npm run generate:op-defs`. Do not edit.
import type { OpTable } from '../signature.js';

export const convolutionNdOps: OpTable = {
  Conv: '(input: T, filter: T) -> (output: T); T: type in floating|int32; strides: int[]; padding: string in SAME|VALID|EXPLICIT; explicit_paddings: int[] = []; data_format: string in CHANNELS_FIRST|CHANNELS_LAST = "CHANNELS_LAST"; dilations: int[] = []; batch_dims: int = 1; groups: int = 1',
};
