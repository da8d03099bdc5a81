// Generated from TensorFlow 2.19's op registry by `npm run generate:op-defs`. Do not edit.
import type { OpTable } from '../signature.js';

export const signalOps: OpTable = {
  Angle: '(input: T) -> (output: Tout); T: type in complex = "complex64"; Tout: type in float32|float64 = "float32"',
  Complex: '(real: T, imag: T) -> (out: Tout); T: type in float32|float64 = "float32"; Tout: type in complex = "complex64"',
  ComplexAbs: '(x: T) -> (y: Tout); T: type in complex = "complex64"; Tout: type in float32|float64 = "float32"',
  Conj: '(input: T) -> (output: T); T: type in complex|variant = "complex64"',
  FFT: '(input: Tcomplex) -> (output: Tcomplex); Tcomplex: type in complex = "complex64"',
  FFT2D: '(input: Tcomplex) -> (output: Tcomplex); Tcomplex: type in complex = "complex64"',
  FFT3D: '(input: Tcomplex) -> (output: Tcomplex); Tcomplex: type in complex = "complex64"',
  IFFT: '(input: Tcomplex) -> (output: Tcomplex); Tcomplex: type in complex = "complex64"',
  IFFT2D: '(input: Tcomplex) -> (output: Tcomplex); Tcomplex: type in complex = "complex64"',
  IFFT3D: '(input: Tcomplex) -> (output: Tcomplex); Tcomplex: type in complex = "complex64"',
  IRFFT: '(input: Tcomplex, fft_length: int32) -> (output: Treal); Treal: type in float32|float64 = "float32"; Tcomplex: type in complex = "complex64"',
  IRFFT2D: '(input: Tcomplex, fft_length: int32) -> (output: Treal); Treal: type in float32|float64 = "float32"; Tcomplex: type in complex = "complex64"',
  IRFFT3D: '(input: Tcomplex, fft_length: int32) -> (output: Treal); Treal: type in float32|float64 = "float32"; Tcomplex: type in complex = "complex64"',
  Imag: '(input: T) -> (output: Tout); T: type in complex = "complex64"; Tout: type in float32|float64 = "float32"',
  RFFT: '(input: Treal, fft_length: int32) -> (output: Tcomplex); Treal: type in float32|float64 = "float32"; Tcomplex: type in complex = "complex64"',
  RFFT2D: '(input: Treal, fft_length: int32) -> (output: Tcomplex); Treal: type in float32|float64 = "float32"; Tcomplex: type in complex = "complex64"',
  RFFT3D: '(input: Treal, fft_length: int32) -> (output: Tcomplex); Treal: type in float32|float64 = "float32"; Tcomplex: type in complex = "complex64"',
  Real: '(input: T) -> (output: Tout); T: type in complex = "complex64"; Tout: type in float32|float64 = "float32"',
};
