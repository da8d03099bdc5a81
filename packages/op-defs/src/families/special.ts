// Generated from TensorFlow 2.19's op registry by `npm run generate:op-defs`. Do not edit.
import type { OpTable } from '../signature.js';

export const specialOps: OpTable = {
  BesselI0: '(x: T) -> (y: T); T: type in floating',
  BesselI0e: '(x: T) -> (y: T); T: type in floating',
  BesselI1: '(x: T) -> (y: T); T: type in floating',
  BesselI1e: '(x: T) -> (y: T); T: type in floating',
  Betainc: '(a: T, b: T, x: T) -> (z: T); T: type in float32|float64',
  Digamma: '(x: T) -> (y: T); T: type in floating',
  Erfinv: '(x: T) -> (y: T); T: type in floating',
  Igamma: '(a: T, x: T) -> (z: T); T: type in floating',
  IgammaGradA: '(a: T, x: T) -> (z: T); T: type in float32|float64',
  Igammac: '(a: T, x: T) -> (z: T); T: type in floating',
  Lgamma: '(x: T) -> (y: T); T: type in floating',
  Ndtri: '(x: T) -> (y: T); T: type in floating',
  NextAfter: '(x1: T, x2: T) -> (output: T); T: type in float32|float64 = "float32"',
  Polygamma: '(a: T, x: T) -> (z: T); T: type in float32|float64',
  RandomGammaGrad: '(alpha: T, sample: T) -> (output: T); T: type in float32|float64',
  Zeta: '(x: T, q: T) -> (z: T); T: type in float32|float64',
};
