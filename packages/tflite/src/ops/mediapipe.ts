// MediaPipe's custom operators. Their options are the structs of TFLite's C interface.
import type { GraphTensor } from '@tensorweave/graph-core';
import { tensor } from '@tensorweave/tensor';
import type { Operands } from '../convert/operands.js';
import { type Rules, rule } from '../convert/rule.js';
import { unsupported } from '../errors.js';
import { structOptions } from '../file/custom-options.js';
import { type Builder, int } from '../graph/builder.js';
import { castTo } from '../graph/quantization.js';
import { filterWithOutputsAt, paddingOf } from './products.js';

/** In the C interface, unlike the schema. */
const SAME = 1;
/** Added to an index, which is kept as a float, so that truncating gives it back. */
const INDEX_MARGIN = 0.1;

function transposedConvolution(b: Builder, x: Operands): GraphTensor {
  const [padding, strideW, strideH] = structOptions(x.operator.customOptions, 3);
  const [outputs, height, width] = x.fixedDims(1, 4);
  const input = x.real(0);
  const grown = b.op('Mul', [b.op('Shape', [input]), [1, strideH, strideW, 0]]);
  const overhang = padding === SAME ? [0, 0] : [height - strideH, width - strideW];
  const shape = b.op('AddV2', [grown, [0, ...overhang, outputs]]);
  const attrs = { padding: paddingOf(padding !== SAME), strides: [1, strideH, strideW, 1] };
  return b.op('BiasAdd', [
    b.op('Conv2DBackpropInput', [shape, filterWithOutputsAt(b, x, 2), input], attrs),
    x.weights(2),
  ]);
}

/** The size of the windows, which must lie side by side, as they do in MediaPipe's models. */
function tileOf(x: Operands): [height: number, width: number] {
  const [, strideW, strideH, width, height] = structOptions(x.operator.customOptions, 5);
  if (strideW !== width || strideH !== height) throw unsupported('a stride that differs from the window');
  return [height, width];
}

function maxPoolWithArgmax(b: Builder, x: Operands): GraphTensor[] {
  const [height, width] = tileOf(x);
  const [batch, rows, columns, channels] = x.fixedDims(0, 4);
  if (rows % height !== 0 || columns % width !== 0)
    throw unsupported('an image that its windows do not fill');
  const [down, across] = [rows / height, columns / width];
  const tiled = b.op('Reshape', [x.real(0), [batch, down, height, across, width, channels]]);
  const windows = b.op('Reshape', [
    b.op('Transpose', [tiled, [0, 1, 3, 2, 4, 5]]),
    [batch, down, across, -1, channels],
  ]);
  const indices = castTo(b, b.op('ArgMax', [windows, int(3)], { output_type: 'int32' }), 'float32');
  return [b.op('Max', [windows, [3]]), b.op('AddV2', [indices, INDEX_MARGIN])];
}

function maxUnpool(b: Builder, x: Operands): GraphTensor {
  const [height, width] = tileOf(x);
  const [batch, rows, columns, channels] = x.fixedDims(0, 4);
  const spread = (value: GraphTensor): GraphTensor =>
    b.op('Reshape', [value, [batch, rows, 1, columns, 1, channels]]);
  const places = b.op('Reshape', [b.op('Range', [0, height * width, 1]), [height, 1, width, 1]]);
  const isPlace = b.op('Equal', [spread(b.op('Floor', [x.real(1)])), places]);
  const tiled = b.op('SelectV2', [isPlace, spread(x.real(0)), tensor(0)]);
  return b.op('Reshape', [tiled, [batch, rows * height, columns * width, channels]]);
}

export const MEDIAPIPE: Rules = {
  Convolution2DTransposeBias: rule(['Conv2DBackpropInput'], transposedConvolution),
  MaxPoolingWithArgmax2D: rule(['ArgMax', 'Max'], maxPoolWithArgmax),
  MaxUnpooling2D: rule(['Equal', 'Floor', 'Range'], maxUnpool),
};
