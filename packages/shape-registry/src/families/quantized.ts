// Ops on quantized tensors. Each is shaped like its twin on floats, and most also give the range of their result.
import { quantizedOps } from '@tensorweave/op-defs';
import { byName } from '../by-name.js';
import { broadcastShape, scalarShapes, unchangedShape } from '../common.js';
import type { ShapeFunction, ShapeTable } from '../shape-function.js';
import { withRank } from '../vocabulary.js';
import { arrayShapes } from './array.js';
import { concatShape } from './array-slice.js';
import { conv2DShape, depthwiseShape } from './convolution.js';
import { resizedDims } from './image.js';
import { matMulShape } from './matmul.js';
import { poolingShapes } from './pooling.js';
import { rangeShape } from './quantization.js';

/** `rangeInput` is the input, if any, that says whether there is a range for each channel. */
const ranged =
  <A>(twin: ShapeFunction<A> | undefined, rangeInput?: number): ShapeFunction<A> =>
  (c) => {
    const range = rangeInput ? c.input(rangeInput) : [];
    return [...(twin?.(c) ?? []), range, range].slice(0, c.outputCount);
  };

const quantize: ShapeFunction<{ axis: number }> = (c) => [c.input(0), rangeShape(c, 0), rangeShape(c, 0)];

export const quantizedShapes: ShapeTable = /* @__PURE__ */ (() =>
  byName(quantizedOps, [
    [/V2/, quantize],
    [/ationRange/, scalarShapes],
    [/Depthwise/, (c) => [...depthwiseShape(c), null, null]],
    [/2D(PerChannel|AndRelu)$/, ranged(conv2DShape, 4)],
    [/Conv2DWithBias((Sum)?AndRelu)?$/, ranged(conv2DShape, 5)],
    [/Conv2D/, ranged(conv2DShape)],
    [/MatMul|Dot/, ranged(matMulShape)],
    [/dAdd|dMul/, ranged(broadcastShape)],
    [/Pool/, ranged(poolingShapes.AvgPool)],
    [/Reshape/, ranged(arrayShapes.Reshape)],
    [/Resize/, ranged((c) => [resizedDims(c)])],
    [/Concat/, ranged<{ N: number }>((c) => [concatShape(c, 0, c.inputs.slice(1, c.attrs.N + 1))])],
    [/BatchNorm/, ranged((c) => [withRank(c.input(0), 4)])],
    [/./, ranged(unchangedShape)],
  ]))();
