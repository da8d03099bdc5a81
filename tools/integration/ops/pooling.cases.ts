import { any, f32, fed, op, program } from '../../oracle/cases.js';

const ksize = [1, 3, 2, 1];
const strides = [1, 2, 1, 1];
const same = { ksize, strides, padding: 'SAME' };
const valid = { ...same, padding: 'VALID' };
const pairs = { ksize: [1, 1, 2, 1], strides: [1, 1, 2, 1], padding: 'VALID' };
const volume = { ksize: [1, 2, 2, 3, 1], strides: [1, 2, 1, 2, 1], padding: 'SAME' };
const image = f32([2, 4, 3, 2]);
const pooled = f32([2, 2, 3, 2]);
const extremes = fed(
  [Number.NaN, 1, 2, Number.NaN, Number.NEGATIVE_INFINITY, Number.NEGATIVE_INFINITY],
  'float32',
  [1, 1, 6, 1],
);

/** An op that takes the input of a pooling, its output, and some more. */
const afterPooling = (type: string, pool: string, x, rest, attrs, ownAttrs = attrs) =>
  program(`${type} after ${pool} of ${x.label}`, (add) => {
    const [input] = add('Identity', [x]);
    return add(type, [input, add(pool, [input], attrs)[0], ...rest], ownAttrs);
  });

const withArgmax = (type: string, grad, include_batch_in_index: boolean) =>
  program(`${type}, include_batch_in_index ${include_batch_in_index}`, (add) => {
    const attrs = { ...same, include_batch_in_index };
    const [input] = add('Identity', [image]);
    return add(type, [input, grad, add('MaxPoolWithArgmax', [input], attrs)[1]], attrs);
  });

export default [
  op('AvgPool', [image], same),
  op('AvgPool', [any('float64', [1, 5, 3, 1])], valid),
  op('AvgPool', [f32([0, 3, 3, 1])], valid),
  op('AvgPool', [f32([1, 2, 3, 1])], valid),
  op('AvgPool', [image], { ...same, ksize: [2, 1, 1, 1] }),
  op('AvgPoolGrad', [[2, 4, 3, 2], pooled], same),
  op('AvgPool3D', [f32([1, 3, 2, 4, 2])], volume),
  op('AvgPool3DGrad', [[1, 3, 2, 4, 2], f32([1, 2, 2, 2, 2])], volume),

  op('MaxPool', [image], same),
  op('MaxPool', [image], { ...same, padding: 'EXPLICIT', explicit_paddings: [0, 0, 2, 0, 1, 1, 0, 0] }),
  op('MaxPool', [image], { ...same, padding: 'EXPLICIT', explicit_paddings: [0, 0, 0, 0, 2, 0, 0, 0] }),
  op('MaxPool', [extremes], pairs),
  ...['float16', 'int8', 'int64'].map((dtype) => op('MaxPool', [any(dtype, [1, 4, 3, 1], [-9, 2])], valid)),
  op('MaxPool', [f32([1, 2, 1, 6])], { ksize: [1, 1, 1, 3], strides: [1, 1, 1, 3], padding: 'VALID' }),
  op('MaxPool', [f32([1, 2, 1, 6])], { ksize: [1, 1, 1, 3], strides: [1, 1, 1, 1], padding: 'VALID' }),
  op('MaxPoolV2', [image, ksize, strides], { padding: 'SAME' }),
  op('MaxPoolV2', [image, fed(ksize, 'int32'), strides], { padding: 'VALID' }),
  op('MaxPoolV2', [image, ksize, [1, 1, 1]], { padding: 'VALID' }),
  op('MaxPool3D', [f32([1, 3, 2, 4, 2])], volume),
  op('MaxPoolWithArgmax', [image], same),
  op('MaxPoolWithArgmax', [image], { ...valid, include_batch_in_index: true }),
  op('MaxPoolWithArgmax', [extremes], pairs),

  afterPooling('MaxPoolGrad', 'MaxPool', image, [pooled], same),
  afterPooling(
    'MaxPoolGrad',
    'MaxPool',
    fed([1, 1, 2, 2], 'float32', [1, 1, 4, 1]),
    [f32([1, 1, 2, 1])],
    pairs,
  ),
  afterPooling('MaxPoolGradV2', 'MaxPool', image, [pooled, ksize, strides], same, { padding: 'SAME' }),
  afterPooling('MaxPoolGradGrad', 'MaxPool', image, [image], same),
  afterPooling('MaxPoolGradGradV2', 'MaxPool', image, [image, ksize, strides], same, { padding: 'SAME' }),
  afterPooling('MaxPool3DGrad', 'MaxPool3D', f32([1, 3, 2, 4, 2]), [f32([1, 2, 2, 2, 2])], volume),
  afterPooling(
    'MaxPool3DGrad',
    'MaxPool3D',
    fed([1, 1], 'float32', [1, 2, 1, 1, 1]),
    [f32([1, 1, 1, 1, 1])],
    volume,
  ),
  afterPooling('MaxPool3DGradGrad', 'MaxPool3D', f32([1, 3, 2, 4, 2]), [f32([1, 3, 2, 4, 2])], volume),
  op('MaxPoolGrad', [image, pooled, image], same),
  withArgmax('MaxPoolGradWithArgmax', pooled, false),
  withArgmax('MaxPoolGradWithArgmax', pooled, true),
];
