// Generated from TensorFlow 2.19's op registry by `npm run generate:op-defs`. Do not edit.
import type { OpTable } from '../signature.js';

export const stringsOps: OpTable = {
  AsString: '(input: T) -> (output: string); T: type in floating|integer|complex|bool|string|variant; precision: int = -1; scientific: bool = false; shortest: bool = false; width: int = -1; fill: string = ""',
  DecodeBase64: '(input: string) -> (output: string)',
  DecodePaddedRaw: '(input_bytes: string, fixed_length: int32) -> (output: out_type); out_type: type in floating|int16|int32|int64|int8|uint16|uint8; little_endian: bool = true',
  DecodeRaw: '(bytes: string) -> (output: out_type); out_type: type in floating|complex|bool|int16|int32|int64|int8|uint16|uint8; little_endian: bool = true',
  EncodeBase64: '(input: string) -> (output: string); pad: bool = false',
  ReduceJoin: '(inputs: string, reduction_indices: int32) -> (output: string); keep_dims: bool = false; separator: string = ""',
  StringFormat: '(inputs: T) -> (output: string); T: type[] >= 0; template: string = "%s"; placeholder: string = "%s"; summarize: int = 3',
  StringJoin: '(inputs: N * string) -> (output: string); N: int >= 0; separator: string = ""',
  StringLength: '(input: string) -> (output: int32); unit: string in BYTE|UTF8_CHAR = "BYTE"',
  StringLower: '(input: string) -> (output: string); encoding: string = ""',
  StringNGrams: '(data: string, data_splits: Tsplits) -> (ngrams: string, ngrams_splits: Tsplits); separator: string; ngram_widths: int[] >= 0; left_pad: string; right_pad: string; pad_width: int; preserve_short_sequences: bool; Tsplits: type in int32|int64 = "int64"',
  StringSplit: '(input: string, delimiter: string) -> (indices: int64, values: string, shape: int64); skip_empty: bool = true',
  StringSplitV2: '(input: string, sep: string) -> (indices: int64, values: string, shape: int64); maxsplit: int = -1',
  StringStrip: '(input: string) -> (output: string)',
  StringToHashBucket: '(string_tensor: string) -> (output: int64); num_buckets: int >= 1',
  StringToHashBucketFast: '(input: string) -> (output: int64); num_buckets: int >= 1',
  StringToHashBucketStrong: '(input: string) -> (output: int64); num_buckets: int >= 1; key: int[]',
  StringToNumber: '(string_tensor: string) -> (output: out_type); out_type: type in float32|float64|int32|int64|uint32|uint64 = "float32"',
  StringUpper: '(input: string) -> (output: string); encoding: string = ""',
  Substr: '(input: string, pos: T, len: T) -> (output: string); T: type in int32|int64; unit: string in BYTE|UTF8_CHAR = "BYTE"',
  UnicodeDecode: '(input: string) -> (row_splits: Tsplits, char_values: int32); input_encoding: string; errors: string in strict|replace|ignore = "replace"; replacement_char: int = 65533; replace_control_characters: bool = false; Tsplits: type in int32|int64 = "int64"',
  UnicodeDecodeWithOffsets: '(input: string) -> (row_splits: Tsplits, char_values: int32, char_to_byte_starts: int64); input_encoding: string; errors: string in strict|replace|ignore = "replace"; replacement_char: int = 65533; replace_control_characters: bool = false; Tsplits: type in int32|int64 = "int64"',
  UnicodeEncode: '(input_values: int32, input_splits: Tsplits) -> (output: string); errors: string in ignore|replace|strict = "replace"; output_encoding: string in UTF-8|UTF-16-BE|UTF-32-BE; replacement_char: int = 65533; Tsplits: type in int32|int64 = "int64"',
  UnicodeTranscode: '(input: string) -> (output: string); input_encoding: string; output_encoding: string in UTF-8|UTF-16-BE|UTF-32-BE; errors: string in strict|replace|ignore = "replace"; replacement_char: int = 65533; replace_control_characters: bool = false',
};
