// Long tensors of 64-bit integers are converted by their words, and short ones through bigints.
import { tensor } from '@tensorweave/tensor';
import { expect, test } from 'vitest';
import { node } from './run-node.js';

const AT_WORD_EDGES = [0, 1, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 1, 2 ** 32, 2 ** 52].flatMap((x) => [x, 0 - x]);
const repeated = (items) => Array.from({ length: 10 }, () => items).flat();

test.each([
  ['int64', 'float64', AT_WORD_EDGES],
  ['int64', 'int32', AT_WORD_EDGES],
  ['uint64', 'float32', [0n, 5n, 2n ** 31n, 2n ** 32n, 2n ** 63n, 2n ** 64n - 1n, 2n ** 64n - 2n ** 31n]],
  ['int32', 'int64', [0, 1, -1, 7, -7, 2 ** 31 - 1, -(2 ** 31)]],
  ['int32', 'uint64', [0, 1, -1, 7, -7, 2 ** 31 - 1, -(2 ** 31)]],
  ['uint32', 'int64', [0, 1, 7, 2 ** 31 - 1, 2 ** 31, 2 ** 31 + 1, 2 ** 32 - 1]],
])('a cast from %s to %s does not depend on the length', (dtype, DstT, values) => {
  const cast = (items) => node('Cast', { DstT })(tensor(items, { dtype })).array();
  expect(cast(repeated(values))).toEqual(repeated(cast(values)));
});
