import { any, f32, fed } from '../../oracle/cases.js';
import { twin } from '../../oracle/twins.js';
import { DTYPES } from './inputs.js';

const m = f32([2, 3]);

// biome-ignore format: one case a line
export default [
  twin('shape', 'tf.shape', [[m], [f32([]), 'int64']]),
  twin('size', 'lambda x, dtype="int32": tf.size(x, tf.as_dtype(dtype))', [[m], [f32([0]), 'int64']]),
  twin('rank', 'tf.rank', [[m]]),
  twin('reshape', 'tf.reshape', [[m, [3, -1]], [m, [fed(6, 'int32'), 1]], [f32([1]), []], [m, [4, -1]]]),
  twin('reshape', 'lambda x, _: tf.reshape(x, [-1, 2])', [[m, [null, 2]]]),
  twin('expandDims', 'lambda x, axis=0: tf.expand_dims(x, axis)', [[m], [m, -1], [m, 3]]),
  twin('squeeze', 'tf.squeeze', [[f32([1, 2, 1])], [f32([1, 2, 1]), -1], [f32([1, 2, 1]), [0, 2]], [f32([1, 2]), []], [m, 0]]),
  twin('broadcastTo', 'tf.broadcast_to', [[f32([3]), [2, 3]], [f32([1]), [0]], [m, [3]], [m, [null, 3]]]),
  twin('ensureShape', 'tf.ensure_shape', [[m, [null, 3]], [m, [3, null]]]),
  ...['identity', 'clone'].map((name) => twin(name, 'tf.identity', [[m]])),
  twin('stopGradient', 'tf.stop_gradient', [[m]]),
  twin('checkNumerics', 'lambda x, message="": tf.debugging.check_numerics(x, message)', [[m], [fed([1, Infinity]), 'here']]),
  twin('transpose', 'tf.transpose', [[f32([2, 1, 3])], [f32([2, 1, 3]), [1, 2, 0]], [any('complex64', [2, 2]), null, true], [m, [1, 0], true], [f32([])], [f32([0, 2])], [m, [0, 0]], [m, [0]]]),
  twin('reverse', 'lambda x, axes=None: tf.reverse(x, list(range(x.shape.rank)) if axes is None else np.int32(axes).reshape(-1))', [[m], [m, -1], [m, [0]], [m, []], [f32([0])], [m, 2], [m, [0, 0]]]),
  twin('tile', 'tf.tile', [[m, [2, 1]], [m, [0, 1]], [m, [2]]]),
  twin('pad', 'lambda x, p, value=0: tf.pad(x, p, constant_values=value)', [
    ...DTYPES.filter((dtype) => dtype !== 'bool').map((dtype) => [any(dtype, [2]), [[1, 2]], 3]),
    [m, [[1, 0], [0, 1]]], [f32([2]), [[1, 1]], f32([])], [any('bool', [2]), [[1, 0]]], [fed(['a'], 'string'), [[1, 0]], 'b'], [f32([0]), [[1, 1]]], [m, [[1, 1]]], [f32([2]), [[-1, 0]]],
  ]),
  twin('mirrorPad', 'tf.pad', [[f32([3]), [[2, 1]], 'reflect'], [f32([3]), [[3, 1]], 'symmetric'], [f32([3]), [[3, 1]], 'reflect'], [f32([3]), [[1, 1]], 'wrap']]),
  twin('roll', 'lambda x, shift, axis=0: tf.roll(x, shift, axis)', [[m, 1], [m, -4, -1], [m, [1, 1], [0, 1]], [m, [1, 1]]]),
  twin('depthToSpace', 'lambda x, size, fmt="NHWC": tf.nn.depth_to_space(x, size, fmt)', [[f32([1, 1, 2, 4]), 2, 'NHWC'], [f32([1, 1, 1, 3]), 2]]),
  twin('spaceToDepth', 'lambda x, size, fmt="NHWC": tf.nn.space_to_depth(x, size, fmt)', [[f32([1, 2, 4, 1]), 2, 'NHWC'], [f32([1, 2, 3, 1]), 2]]),
  twin('spaceToBatchND', 'tf.space_to_batch_nd', [[m, [2], [[0, 1]]], [m, [2], [[0, 0]]]]),
  twin('batchToSpaceND', 'tf.batch_to_space', [[m, [2], [[0, 1]]], [m, [3], [[0, 0]]]]),
  twin('slice', 'tf.slice', [[m, [1, 0], [1, -1]], [m, fed([0, 1], 'int32'), fed([2, 2], 'int32')], [m, fed([0, 1], 'int64'), [1, 1]], [m, [2, 0], [0, 3]], [m, [0, 2], [1, 2]], [m, [-1, 0], [1, 1]], [m, [0, 0, 0], [1, 1, 1]]]),
  twin('slice', 'lambda x, begin, size=None: x[1:] if begin == 1 else x[:size and size[0], 1:]', [[m, 1], [m, [0, 1]], [m, [0, 1], [1]]]),
  twin('stridedSlice', 'tf.strided_slice', [
    [m, [0, 1], [2, 3]], [m, fed([0, 1], 'int32'), fed([2, 3], 'int32')], [m, [0, 2], [2, 0], [1, -1]], [m, [1, 1], [0, 0], [1, 1], 1, 3], [m, [0, 0, 1], [0, 0, 2], [1, 1, 1], 0, 0, 1, 2, 4], [m, [0], [1], [0]],
  ]),
  twin('concat', 'lambda xs, axis=0: tf.concat(xs, axis)', [[[m, f32([1, 3])]], [[m, [[0], [9]]], -1], [[m]], [[f32([0]), f32([2])]], [[m, f32([3])]], [[m, any('int32', [1, 3])]], [[]]]),
  twin('stack', 'tf.stack', [[[m, m]], [[f32([2]), [1, 2]], -1], [[f32([]), f32([])]], [[m, f32([3])]], [[m], 3]]),
  twin('split', 'tf.split', [[m, 2], [m, [1, -1], -1], [m, [3, 0], 1], [f32([0, 2]), 2], [m, 2, 1], [m, [1, 1], 1], [m, 0]]),
  twin('unstack', 'lambda x, axis=0: tf.unstack(x, axis=axis)', [[m], [m, -1], [f32([0, 2])], [m, 2], [f32([])]]),
];
