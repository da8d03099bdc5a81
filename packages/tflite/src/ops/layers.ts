// Pooling, normalization and resizing.
import type { GraphTensor } from '@tensorweave/graph-core';
import { type Held, held, type Operands } from '../convert/operands.js';
import { type Rules, rule } from '../convert/rule.js';
import { bool, float32, int32, uint8, unused } from '../file/flatbuffer.js';
import { Activation } from '../graph/activation.js';
import type { Builder } from '../graph/builder.js';
import { scaleOf } from '../graph/quantization.js';
import { paddingOf } from './products.js';

const POOL = {
  isValid: bool,
  strideW: int32,
  strideH: int32,
  width: int32,
  height: int32,
  activation: uint8,
};
const RESIZE = { align_corners: bool, half_pixel_centers: bool };
const L2_EPSILON = 1e-6;

function pool(op: 'AvgPool' | 'MaxPool', b: Builder, x: Operands, value: GraphTensor): GraphTensor {
  const { isValid, strideW, strideH, width, height } = x.options(POOL);
  return b.op(op, [value], {
    ksize: [1, height, width, 1],
    strides: [1, strideH, strideW, 1],
    padding: paddingOf(isValid),
  });
}

/** For what was computed from `x.copied(0)`, and may lie between steps. */
const rounded = (x: Operands, value: GraphTensor, activation: number = Activation.NONE): Held =>
  x.result(value, { scale: scaleOf(x.outputInfo()), activation });

export const LAYERS: Rules = {
  AVERAGE_POOL_2D: rule(['AvgPool'], (b, x) =>
    rounded(x, pool('AvgPool', b, x, x.copied(0)), x.options(POOL).activation),
  ),
  L2_NORMALIZATION: rule(['Square', 'Sum', 'Sqrt'], (b, x) => {
    const value = x.real(0);
    const norm = b.op('Sqrt', [b.op('Sum', [b.op('Square', [value]), [-1]], { keep_dims: true })]);
    return b.op('RealDiv', [value, b.op('Maximum', [norm, L2_EPSILON])]);
  }),
  L2_POOL_2D: rule(['Square', 'AvgPool', 'Sqrt'], (b, x) => {
    const norm = b.op('Sqrt', [pool('AvgPool', b, x, b.op('Square', [x.real(0)]))]);
    return x.result(norm, { activation: x.options(POOL).activation });
  }),
  LOCAL_RESPONSE_NORMALIZATION: rule(['LRN'], (b, x) =>
    b.op(
      'LRN',
      [x.real(0)],
      x.options({ depth_radius: int32, bias: float32, alpha: float32, beta: float32 }),
    ),
  ),
  MAX_POOL_2D: rule(['MaxPool'], (b, x) => {
    const [maxima, { activation }] = [pool('MaxPool', b, x, x.copied(0)), x.options(POOL)];
    return activation === Activation.NONE ? held(maxima) : rounded(x, maxima, activation);
  }),
  RESIZE_BILINEAR: rule(['ResizeBilinear'], (b, x) => {
    const { align_corners, half_pixel_centers } = x.options({
      newHeight: unused,
      newWidth: unused,
      ...RESIZE,
    });
    return rounded(
      x,
      b.op('ResizeBilinear', [x.copied(0), x.real(1)], { align_corners, half_pixel_centers }),
    );
  }),
  RESIZE_NEAREST_NEIGHBOR: rule(['ResizeNearestNeighbor'], (b, x) =>
    held(b.op('ResizeNearestNeighbor', [x.copied(0), x.real(1)], x.options(RESIZE))),
  ),
};
