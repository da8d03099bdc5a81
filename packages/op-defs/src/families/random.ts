// Generated from TensorFlow 2.19's op registry by `npm run generate:op-defs`. Do not edit.
import type { OpTable } from '../signature.js';

export const randomOps: OpTable = {
  Multinomial: 'stateful (logits: T, num_samples: int32) -> (output: output_dtype); seed: int = 0; seed2: int = 0; T: type in floating|integer; output_dtype: type in int32|int64 = "int64"',
  RandomShuffle: 'stateful (value: T) -> (output: T); seed: int = 0; seed2: int = 0; T: type',
  RandomStandardNormal: 'stateful (shape: T) -> (output: dtype); seed: int = 0; seed2: int = 0; dtype: type in floating; T: type in int32|int64',
  RandomUniform: 'stateful (shape: T) -> (output: dtype); seed: int = 0; seed2: int = 0; dtype: type in floating; T: type in int32|int64',
  RandomUniformInt: 'stateful (shape: T, minval: Tout, maxval: Tout) -> (output: Tout); seed: int = 0; seed2: int = 0; Tout: type in int32|int64; T: type in int32|int64',
  RngReadAndSkip: 'stateful (resource: resource, alg: int32, delta: uint64) -> (value: int64)',
  RngSkip: 'stateful (resource: resource, algorithm: int64, delta: int64) -> ()',
  StatelessMultinomial: '(logits: T, num_samples: int32, seed: Tseed) -> (output: output_dtype); T: type in floating|integer; Tseed: type in int32|int64 = "int64"; output_dtype: type in int32|int64 = "int64"',
  StatelessRandomGetAlg: 'stateful () -> (alg: int32)',
  StatelessRandomGetKeyCounter: '(seed: Tseed) -> (key: uint64, counter: uint64); Tseed: type in int32|int64 = "int64"',
  StatelessRandomGetKeyCounterAlg: '(seed: Tseed) -> (key: uint64, counter: uint64, alg: int32); Tseed: type in int32|int64 = "int64"',
  StatelessRandomNormal: '(shape: T, seed: Tseed) -> (output: dtype); dtype: type in floating = "float32"; T: type in int32|int64 = "int32"; Tseed: type in int32|int64 = "int64"',
  StatelessRandomNormalV2: '(shape: Tshape, key: uint64, counter: uint64, alg: int32) -> (output: dtype); dtype: type in floating = "float32"; Tshape: type in int32|int64 = "int32"',
  StatelessRandomUniform: '(shape: T, seed: Tseed) -> (output: dtype); dtype: type in floating = "float32"; T: type in int32|int64 = "int32"; Tseed: type in int32|int64 = "int64"',
  StatelessRandomUniformFullInt: '(shape: T, seed: Tseed) -> (output: dtype); dtype: type in int32|int64|uint32|uint64 = "uint64"; T: type in int32|int64 = "int32"; Tseed: type in int32|int64|uint32|uint64 = "int64"',
  StatelessRandomUniformFullIntV2: '(shape: Tshape, key: uint64, counter: uint64, alg: int32) -> (output: dtype); dtype: type in int32|int64|uint32|uint64 = "uint64"; Tshape: type in int32|int64 = "int32"',
  StatelessRandomUniformInt: '(shape: T, seed: Tseed, minval: dtype, maxval: dtype) -> (output: dtype); dtype: type in int32|int64; T: type in int32|int64; Tseed: type in int32|int64 = "int64"',
  StatelessRandomUniformIntV2: '(shape: Tshape, key: uint64, counter: uint64, alg: int32, minval: dtype, maxval: dtype) -> (output: dtype); dtype: type in int32|int64|uint32|uint64; Tshape: type in int32|int64 = "int32"',
  StatelessRandomUniformV2: '(shape: Tshape, key: uint64, counter: uint64, alg: int32) -> (output: dtype); dtype: type in floating = "float32"; Tshape: type in int32|int64 = "int32"',
  StatelessShuffle: '(value: T, key: uint64, counter: uint64, alg: int32) -> (output: T); T: type',
  StatelessTruncatedNormal: '(shape: T, seed: Tseed) -> (output: dtype); dtype: type in floating = "float32"; T: type in int32|int64 = "int32"; Tseed: type in int32|int64 = "int64"',
  StatelessTruncatedNormalV2: '(shape: Tshape, key: uint64, counter: uint64, alg: int32) -> (output: dtype); dtype: type in floating = "float32"; Tshape: type in int32|int64 = "int32"',
  TruncatedNormal: 'stateful (shape: T) -> (output: dtype); seed: int = 0; seed2: int = 0; dtype: type in floating; T: type in int32|int64',
};
