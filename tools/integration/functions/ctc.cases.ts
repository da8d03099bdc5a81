import { f32, fed } from '../../oracle/cases.js';
import { twin } from '../../oracle/twins.js';

const padded = (sparse: string) => `tf.cast(tf.sparse.to_dense(${sparse}, -1), tf.int32)`;
const timeMajor = 'tf.transpose(x, [1, 0, 2])';

// biome-ignore format: one case a line
export default [
  twin('ctcLoss', 'lambda y, x, n: tf.nn.ctc_loss(tf.RaggedTensor.from_tensor(y, padding=-1).to_sparse(), x, None, n, False, blank_index=-1)', [
    [[[0, 0, 2], [1, -1, -1]], f32([2, 5, 4]), [5, 3]],
    [fed([[1, 0]], 'int32'), f32([1, 3, 3]), fed([3], 'int32')],
    [[[1, 0]], f32([1, 3, 3]), [1]],
  ]),
  twin('ctcGreedyDecode', `lambda x, n: ${padded(`tf.nn.ctc_greedy_decoder(${timeMajor}, n)[0][0]`)}`, [
    [f32([3, 6, 3]), [6, 0, 4]],
    [f32([1, 2, 3]), [3]],
  ]),
  twin('ctcBeamSearchDecode', `lambda x, n, width=100: (lambda y, p: [${padded('y[0]')}, p[:, 0]])(*tf.nn.ctc_beam_search_decoder(${timeMajor}, n, width))`, [
    [f32([2, 6, 3]), [6, 4]],
    [f32([2, 6, 4]), [6, 6], 2],
    [f32([2, 3]), [2]],
  ]),
].flat();
