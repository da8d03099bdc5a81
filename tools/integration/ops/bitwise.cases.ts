import { any, f32, fed, op } from '../../oracle/cases.js';

const ALL_ONES = {
  int8: -1,
  uint16: 2 ** 16 - 1,
  int32: -1,
  uint32: 2 ** 32 - 1,
  int64: -1n,
  uint64: 2n ** 64n - 1n,
};

export default [
  ...Object.entries(ALL_ONES).flatMap(([dtype, ones]) => {
    const x = fed([[ones], [typeof ones === 'bigint' ? 77n : 77]], dtype);
    return [
      ...['Invert', 'PopulationCount'].map((name) => op(name, [x])),
      ...['BitwiseAnd', 'BitwiseOr', 'BitwiseXor'].map((name) => op(name, [x, any(dtype, [3])])),
      ...['LeftShift', 'RightShift'].map((name) => op(name, [x, fed([0, 3, 100], dtype)])),
    ];
  }),
  op('LeftShift', [fed([5], 'int32'), fed([-2], 'int32')]),
  ...['int32', 'uint8', 'int64'].map((type) => op('Bitcast', [f32([3, 2])], { type })),
  op('Bitcast', [any('float16', [3])], { type: 'int16' }),
  op('Bitcast', [any('int32', [3])], { type: 'int64' }),
  op('Bitcast', [any('int32', [])], { type: 'int64' }),
];
