import { f32, fed, op, program } from '../../oracle/cases.js';

const x = f32([3, 2]);
const range = [fed(-1), fed(2)];
const channelRanges = [fed([-1, 0]), fed([2, 0])];
const axisRanges = [fed([-1, -2, 0]), fed([2, 1, 1])];

/** Quantized integers cannot be fed. */
const dequantize = (T, ranges, attrs) =>
  program(`Dequantize ${T} ${JSON.stringify(attrs)}`, (add) => {
    const levels = add('Bitcast', [fed([0, 77, 200], 'uint8')], { type: T });
    return add('Dequantize', [...levels, ...ranges], attrs);
  });

export default [
  op('FakeQuantWithMinMaxArgs', [x], { min: -1, max: 2 }),
  op('FakeQuantWithMinMaxArgs', [x], { min: 0.5, max: 2, num_bits: 3, narrow_range: true }),
  op('FakeQuantWithMinMaxArgs', [fed(new Array(16).fill(0.75))], {
    min: -2,
    max: 1,
    num_bits: 4,
    narrow_range: true,
  }),
  op('FakeQuantWithMinMaxArgs', [x], { min: 1, max: 1 }),
  op('FakeQuantWithMinMaxArgs', [x], { num_bits: 17 }),
  op('FakeQuantWithMinMaxVars', [x, ...range], { num_bits: 4 }),
  op('FakeQuantWithMinMaxVars', [x, fed(0), fed(0)]),
  op('FakeQuantWithMinMaxVars', [x, ...channelRanges]),
  op('FakeQuantWithMinMaxVarsPerChannel', [x, ...channelRanges], { num_bits: 4 }),
  op('FakeQuantWithMinMaxVarsPerChannel', [x, ...axisRanges]),
  op('FakeQuantWithMinMaxArgsGradient', [x, x], { min: -1, max: 2 }),
  op('FakeQuantWithMinMaxVarsGradient', [x, x, ...range]),
  op('FakeQuantWithMinMaxVarsPerChannelGradient', [x, x, ...channelRanges]),

  op('QuantizeAndDequantizeV2', [x, ...range], { num_bits: 4 }),
  op('QuantizeAndDequantizeV2', [x, ...axisRanges], { num_bits: 3, axis: 0, narrow_range: true }),
  op('QuantizeAndDequantizeV3', [x, ...range, 3], { signed_input: false }),
  op('QuantizeAndDequantizeV4', [x, ...range], { range_given: true, round_mode: 'HALF_UP' }),
  op('QuantizeAndDequantizeV3', [x, ...axisRanges, 5], { axis: 0 }),
  op('QuantizeAndDequantizeV4', [x, fed(1), fed(0)], { range_given: true }),
  op('QuantizeAndDequantizeV4Grad', [x, x, ...axisRanges], { axis: 0 }),
  ...['quint8', 'qint8'].flatMap((T) =>
    ['MIN_COMBINED', 'MIN_FIRST', 'SCALED'].map((mode) => dequantize(T, [fed(-1.1), fed(2)], { mode })),
  ),
  dequantize('qint8', axisRanges, { mode: 'SCALED', axis: 0, narrow_range: true }),
];
