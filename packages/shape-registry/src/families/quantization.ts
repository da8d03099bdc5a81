// Ops that round floats to the levels of a quantized type.
import { mergeDims, rangeDims } from '@tensorweave/op-defs';
import { type Dim, TensorShape } from '@tensorweave/tensor';
import { unchangedShape } from '../common.js';
import type { InferenceContext } from '../context.js';
import type { ShapeFunction, ShapeTable } from '../shape-function.js';
import { mergeShapes, withMinRank, withRank } from '../vocabulary.js';

function checkScalarRange(min: TensorShape, max: TensorShape): void {
  withRank(min, 0, 'min');
  withRank(max, 0, 'max');
}

/** The shapes of the input, min and max, where there is a range for each position along the last axis. */
function perChannel(x: TensorShape, min: TensorShape, max: TensorShape): (readonly Dim[] | null)[] {
  const dims = withMinRank(x, 1);
  const ranges = mergeDims(
    withRank(min, 1, 'min')[0],
    withRank(max, 1, 'max')[0],
    'the sizes of min and max',
  );
  const channels = mergeDims(x.dim(-1), ranges, 'the numbers of channels and of ranges');
  return [dims?.with(-1, channels) ?? null, [channels], [channels]];
}

/** The shape of the min and max that follow input `index`: scalars, or vectors as long as its `axis`. */
export function rangeShape(c: InferenceContext<{ axis: number }>, index: number): TensorShape {
  return mergeShapes([
    new TensorShape(rangeDims(c.input(index).dims, c.attrs.axis)),
    c.input(index + 1),
    c.input(index + 2),
  ]);
}

const withRange: ShapeFunction<{ axis: number }> = (c) => {
  rangeShape(c, 0);
  return [c.input(0)];
};

export const quantizationShapes: ShapeTable = {
  Dequantize: withRange,
  QuantizeAndDequantizeV2: withRange,
  QuantizeAndDequantizeV3: withRange,
  QuantizeAndDequantizeV4: withRange,
  QuantizeAndDequantizeV4Grad: (c) => [c.input(0).merge(c.input(1)), rangeShape(c, 1), rangeShape(c, 1)],

  FakeQuantWithMinMaxArgs: unchangedShape,
  FakeQuantWithMinMaxArgsGradient: (c) => [mergeShapes(c.inputs)],

  FakeQuantWithMinMaxVars(c) {
    checkScalarRange(c.input(1), c.input(2));
    return [c.input(0)];
  },
  FakeQuantWithMinMaxVarsGradient(c) {
    checkScalarRange(c.input(2), c.input(3));
    return [c.input(0).merge(c.input(1)), TensorShape.SCALAR, TensorShape.SCALAR];
  },

  FakeQuantWithMinMaxVarsPerChannel: (c) => [perChannel(c.input(0), c.input(1), c.input(2))[0]],
  FakeQuantWithMinMaxVarsPerChannelGradient: (c) =>
    perChannel(c.input(0).merge(c.input(1)), c.input(2), c.input(3)),
};
