// Generated from TensorFlow 2.19's op registry by `npm run generate:op-defs`. Do not edit.
import type { OpTable } from '../signature.js';

export const ctcOps: OpTable = {
  CTCBeamSearchDecoder: '(inputs: T, sequence_length: int32) -> (decoded_indices: top_paths * int64, decoded_values: top_paths * int64, decoded_shape: top_paths * int64, log_probability: T); beam_width: int >= 1; top_paths: int >= 1; merge_repeated: bool = true; T: type in float32|float64 = "float32"',
  CTCGreedyDecoder: '(inputs: T, sequence_length: int32) -> (decoded_indices: int64, decoded_values: int64, decoded_shape: int64, log_probability: T); merge_repeated: bool = false; blank_index: int = -1; T: type in float32|float64 = "float32"',
  CTCLoss: '(inputs: T, labels_indices: int64, labels_values: int32, sequence_length: int32) -> (loss: T, gradient: T); preprocess_collapse_repeated: bool = false; ctc_merge_repeated: bool = true; ignore_longer_outputs_than_inputs: bool = false; T: type in float32|float64 = "float32"',
  CTCLossV2: '(inputs: float32, labels_indices: int64, labels_values: int32, sequence_length: int32) -> (loss: float32, gradient: float32); preprocess_collapse_repeated: bool = false; ctc_merge_repeated: bool = true; ignore_longer_outputs_than_inputs: bool = false',
  EditDistance: '(hypothesis_indices: int64, hypothesis_values: T, hypothesis_shape: int64, truth_indices: int64, truth_values: T, truth_shape: int64) -> (output: float32); normalize: bool = true; T: type',
};
