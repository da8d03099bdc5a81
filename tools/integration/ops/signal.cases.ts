import { any, f32, op } from '../../oracle/cases.js';

const c64 = (dims) => any('complex64', dims);

export default [
  ...['Real', 'Imag', 'Angle', 'ComplexAbs', 'Conj'].map((name) => op(name, [c64([2, 2])])),
  op('ComplexAbs', [any('complex128', [3])], { Tout: 'float64' }),
  op('Complex', [f32([2, 1]), f32([3])]),

  ...['FFT', 'IFFT'].flatMap((name) => [
    ...[[1], [2, 8], [2, 7], [0, 4], []].map((dims) => op(name, [c64(dims)])),
    op(name, [any('complex128', [12])]),
    op(`${name}2D`, [c64([2, 3, 4])]),
    op(`${name}3D`, [c64([2, 3, 2])]),
  ]),

  ...[8, 7, 1, 9].map((length) => op('RFFT', [f32([2, 8]), [length]])),
  op('RFFT', [any('float64', [6]), [6]], { Tcomplex: 'complex128' }),
  op('RFFT', [f32([4]), [2, 2]]),
  op('RFFT2D', [f32([2, 4, 5]), [3, 4]]),
  op('RFFT3D', [f32([2, 3, 3]), [2, 3, 3]]),
  ...[8, 9, 5, 10].map((length) => op('IRFFT', [c64([2, 5]), [length]])),
  op('IRFFT', [any('complex128', [4]), [6]], { Treal: 'float64' }),
  op('IRFFT2D', [c64([2, 4, 3]), [3, 4]]),
  op('IRFFT3D', [c64([2, 3, 2]), [2, 3, 3]]),
];
