// Shapes, slices, joins and other ways to move elements.
import type { GraphTensor } from '@tensorweave/graph-core';
import type { OpName } from '@tensorweave/op-defs';
import { held, type Operands } from '../convert/operands.js';
import { moving, type Rule, type Rules, rule, same } from '../convert/rule.js';
import { corrupt } from '../errors.js';
import { bool, int32, uint8, vectorOf } from '../file/flatbuffer.js';
import { Activation } from '../graph/activation.js';
import { type Builder, type Input, int } from '../graph/builder.js';
import { castTo, gridOf, scaleOf } from '../graph/quantization.js';

/** The parts of a join. Those of old uint8 models may each have their own quantization. */
function partsOf(x: Operands): GraphTensor[] {
  const to = gridOf(x.outputInfo());
  return x.all.map((input) => {
    const from = gridOf(x.info(input));
    const differs = from && to && (from.scale !== to.scale || from.zeroPoint !== to.zeroPoint);
    return differs ? x.result(x.steps(input), { scale: from.scale }).held : x.copied(input);
  });
}

/** The second input, if it is a vector of int32, and otherwise the option. */
function newShapeOf(x: Operands): Input {
  if (x.has(1) && x.info(1).dtype === 'int32' && x.dims(1).length === 1) return x.real(1);
  const { newShape } = x.options({ newShape: vectorOf(int32) });
  if (newShape.length === 0 && x.has(1) && x.outputInfo().dims.length > 0) return x.real(1);
  // The oldest files write the shape of a scalar as [0].
  return newShape.length === 1 && newShape[0] === 0 ? [] : newShape;
}

function stridedSlice(b: Builder, x: Operands): GraphTensor {
  const { offset, ...masks } = x.options({
    begin_mask: int32,
    end_mask: int32,
    ellipsis_mask: int32,
    new_axis_mask: int32,
    shrink_axis_mask: int32,
    offset: bool,
  });
  const end = offset ? b.op('AddV2', [x.real(1), x.real(2)]) : x.real(2);
  return b.op('StridedSlice', [x.copied(0), x.real(1), end, x.real(3)], masks);
}

/** Pads the update to the operand's shape, at a start that is moved so that it fits, and selects it there. */
function dynamicUpdateSlice(b: Builder, x: Operands): GraphTensor {
  const [operand, update] = [x.copied(0), x.copied(1)];
  const size = b.op('Shape', [update]);
  const slack = b.op('Sub', [b.op('Shape', [operand]), size]);
  const before = b.op('Minimum', [b.op('Maximum', [castTo(b, x.real(2), 'int32'), 0]), slack]);
  const paddings = b.op('Pack', [before, b.op('Sub', [slack, before])], { axis: 1 });
  const mask = b.op('Pad', [castTo(b, b.op('Fill', [size, 1]), 'bool'), paddings]);
  return b.op('SelectV2', [mask, b.op('Pad', [update, paddings]), operand]);
}

const inBlocks = (op: OpName): Rule =>
  rule([op], (b, x) => held(b.op(op, [x.copied(0)], x.options({ block_size: int32 }))));

const padding = rule(['Pad', 'PadV2'], (b, x) => {
  const inputs = [x.copied(0), x.real(1)];
  return held(x.has(2) ? b.op('PadV2', [...inputs, x.scalar(2, x.copied(2))]) : b.op('Pad', inputs));
});

/** How many parts an operator splits its input into. */
function countOf(x: Operands): number {
  const { count } = x.options({ count: int32 });
  if (count === x.operator.outputs.length) return count;
  throw corrupt(`it makes ${count} parts, and has ${x.operator.outputs.length} outputs`);
}

export const ARRAY: Rules = {
  BATCH_TO_SPACE_ND: moving('BatchToSpaceND'),
  BROADCAST_ARGS: same('BroadcastArgs'),
  BROADCAST_TO: moving('BroadcastTo'),
  CONCATENATION: rule([], (b, x) => {
    const { axis, activation } = x.options({ axis: int32, activation: uint8 });
    const parts = partsOf(x);
    const joined = parts.length === 1 ? parts[0] : b.op('ConcatV2', [...parts, int(axis)]);
    return activation === Activation.NONE
      ? held(joined)
      : x.result(joined, { scale: scaleOf(x.outputInfo()), activation });
  }),
  DEPTH_TO_SPACE: inBlocks('DepthToSpace'),
  DYNAMIC_UPDATE_SLICE: rule(['Fill', 'Pad'], (b, x) => held(dynamicUpdateSlice(b, x))),
  EXPAND_DIMS: rule([], (b, x) => held(b.op('ExpandDims', [x.copied(0), x.scalar(1)]))),
  FILL: rule(['Fill'], (b, x) => held(b.op('Fill', [x.real(0), x.scalar(1, x.copied(1))]))),
  MATRIX_DIAG: same('MatrixDiag'),
  MATRIX_SET_DIAG: same('MatrixSetDiag'),
  MIRROR_PAD: rule(['MirrorPad'], (b, x) => {
    const mode = x.options({ isSymmetric: bool }).isSymmetric ? 'SYMMETRIC' : 'REFLECT';
    return held(b.op('MirrorPad', [x.copied(0), x.real(1)], { mode }));
  }),
  PACK: rule([], (b, x) =>
    held(b.op('Pack', partsOf(x), { axis: x.options({ count: int32, axis: int32 }).axis })),
  ),
  PAD: padding,
  PADV2: padding,
  RANGE: rule(['Range'], (b, x) =>
    b.op(
      'Range',
      x.all.map((input) => x.scalar(input)),
    ),
  ),
  RANK: rule(['Rank'], (b, x) => b.op('Rank', [x.steps(0)])),
  RESHAPE: rule([], (b, x) => held(b.op('Reshape', [x.copied(0), newShapeOf(x)]))),
  REVERSE_SEQUENCE: rule(['ReverseSequence'], (b, x) =>
    held(b.op('ReverseSequence', [x.copied(0), x.real(1)], x.options({ seq_dim: int32, batch_dim: int32 }))),
  ),
  REVERSE_V2: moving('ReverseV2'),
  SHAPE: rule([], (b, x) => b.op('Shape', [x.steps(0)], { out_type: x.outputInfo().dtype })),
  SLICE: moving('Slice'),
  SPACE_TO_BATCH_ND: moving('SpaceToBatchND'),
  SPACE_TO_DEPTH: inBlocks('SpaceToDepth'),
  SPLIT: rule([], (b, x) => b.ops('Split', [x.scalar(0), x.copied(1)], { num_split: countOf(x) }).map(held)),
  SPLIT_V: rule(['SplitV'], (b, x) =>
    b.ops('SplitV', [x.copied(0), x.real(1), x.scalar(2)], { num_split: countOf(x) }).map(held),
  ),
  SQUEEZE: rule(['Squeeze'], (b, x) =>
    held(b.op('Squeeze', [x.copied(0)], x.options({ squeeze_dims: vectorOf(int32) }))),
  ),
  STRIDED_SLICE: rule([], (b, x) => held(stridedSlice(b, x))),
  TILE: moving('Tile'),
  TRANSPOSE: rule([], (b, x) => {
    // TFLite also counts axes from the end.
    const axes = x.constant(1)?.data('int32');
    const permutation = axes ? Array.from(axes, (axis) => (axis < 0 ? axis + axes.length : axis)) : x.real(1);
    return held(b.op('Transpose', [x.copied(0), permutation]));
  }),
  UNPACK: rule([], (b, x) =>
    b
      .ops('Unpack', [x.copied(0)], { num: countOf(x), axis: x.options({ count: int32, axis: int32 }).axis })
      .map(held),
  ),
  ZEROS_LIKE: same('ZerosLike'),
};
