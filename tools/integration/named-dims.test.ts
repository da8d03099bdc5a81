// Holds inferSymbolic to real runs: TensorFlow's for each op, and ours for random programs at many sizes.
import * as tw from 'tensorweave';
import { expect, test } from 'vitest';
import { buildCase } from '../oracle/cases.js';
import { FAMILIES, loadCases } from '../oracle/recorded.js';
import { answersOf } from './ops/support.js';

/** The real dims, with a null wherever `claimed` makes no claim. */
const asClaimed = (real, claimed) =>
  claimed && real.map((size, axis) => (claimed[axis] === null ? null : size));

test.each(FAMILIES)('named dims agree with TensorFlow on the cases of %s', async (family) => {
  const answers = answersOf(family);
  for (const testCase of await loadCases(family)) {
    const { values } = answers[testCase.label];
    if (!values) continue;
    const { graph, fetches, feeds } = buildCase(testCase, 'rank');
    const sizes = {};
    const named = Object.entries(feeds).map(([name, { dims }], i) => {
      for (const [axis, size] of dims.entries()) sizes[`d${i}_${axis}`] = size;
      return [name, dims.map((_, axis) => `d${i}_${axis}`)];
    });
    const shapes = tw.inferSymbolic(graph, Object.fromEntries(named));
    for (const [i, fetch] of fetches.entries()) {
      const claimed = shapes.evaluate(fetch, sizes);
      if (values[i]) expect(claimed, testCase.label).toEqual(asClaimed(values[i].shape, claimed));
    }
  }
});

/** Park and Miller's generator. */
function randomFrom(seed) {
  let state = 123_456_789 + 7919 * seed;
  const int = (low, high) => {
    state = (state * 48_271) % 2_147_483_647;
    return low + (state % (high - low + 1));
  };
  return { int, pick: (items) => items[int(0, items.length - 1)] };
}

/** Ops on tensors of rank 3, with sizes that come from shape arithmetic. Many are invalid at some sizes. */
function randomProgram({ int, pick }, inputs) {
  const pool = [...inputs];
  const op = (type, args, attrs) => tw.executeOp(type, args, attrs)[0];
  const i32 = (value) => tw.tensor(value, { dtype: 'int32' });
  const f32 = (x) => tw.cast(x, 'float32');
  const dim = (x, axis) => tw.gather(tw.shape(x), i32(axis));
  const size = (depth = 2) =>
    pick([
      () => i32(int(0, 3)),
      () => dim(pick(pool), int(0, 2)),
      () => dim(pick(pool), int(0, 2)),
      ...(depth === 0
        ? []
        : [
            () => op(pick(['AddV2', 'Sub', 'Mul', 'Minimum', 'Maximum']), [size(depth - 1), size(depth - 1)]),
            () =>
              op(pick(['FloorDiv', 'FloorMod', 'TruncateDiv', 'Mod']), [
                size(depth - 1),
                pick([i32(2), i32(3), i32(-2), size(0)]),
              ]),
            () => op('SelectV2', [compare(), size(depth - 1), size(depth - 1)]),
            () =>
              tw.cast(
                op(pick(['Ceil', 'Floor', 'Neg']), [
                  op(pick(['RealDiv', 'Mul']), [f32(size(depth - 1)), tw.tensor(pick([0.5, 1.5, 3]))]),
                ]),
                'int32',
              ),
          ]),
    ])();
  const compare = () => op(pick(['Less', 'GreaterEqual', 'Equal', 'NotEqual']), [size(0), size(0)]);
  const three = (item) => tw.stack([0, 1, 2].map(item));
  const bound = () => pick([() => i32(int(-4, 4)), size])();
  const window = () => ({ strides: [1, int(1, 3), int(1, 2), 1], padding: pick(['SAME', 'VALID']) });
  const steps = [
    (x) => tw.add(x, pick(pool)),
    (x) => tw.concat([x, pick([x, pick(pool)])], int(0, 2)),
    (x) =>
      tw.transpose(
        x,
        pick([
          [1, 0, 2],
          [2, 0, 1],
        ]),
      ),
    (x) => op('Sum', [x, i32(int(0, 2))], { keep_dims: true }),
    (x) => op('Pad', [x, three(() => tw.stack([i32(int(0, 1)), size(1)]))]),
    (x) => op('Tile', [x, three(() => pick([i32(1), i32(2), size(0)]))]),
    (x) => op('BatchMatMulV2', [x, x], { adj_y: true }),
    (x) => tw.split(x, 2, int(0, 2))[0],
    (x) => op('Slice', [x, three(() => i32(int(0, 1))), three(() => pick([i32(-1), size(1)]))]),
    () => op('Fill', [three(() => size()), tw.tensor(0)]),
    () => op('Reshape', [f32(op('Range', [bound(), size(), i32(int(1, 3))])), i32([1, -1, 1])]),
    (x) => {
      const free = int(0, 2);
      return op('Reshape', [
        x,
        three((axis) =>
          axis === free
            ? pick([i32(-1), tw.sub(size(0), i32(1))])
            : pick([i32(1), i32(2), dim(x, int(0, 2))]),
        ),
      ]);
    },
    (x) =>
      op('StridedSlice', [x, three(bound), three(bound), i32([0, 1, 2].map(() => pick([1, 1, 2, -1, -3])))], {
        begin_mask: int(0, 7),
        end_mask: int(0, 7),
      }),
    (x) =>
      tw.squeeze(
        op('MaxPool', [tw.expandDims(x, 3)], { ...window(), ksize: [1, int(1, 4), int(1, 2), 1] }),
        [3],
      ),
    (x) => tw.squeeze(op('Conv2D', [tw.expandDims(x, 3), tw.ones([int(1, 4), 1, 1, 1])], window()), [3]),
    (x) => {
      const other = pick(pool);
      return tw.cond(
        compare(),
        () => tw.neg(x),
        () => tw.neg(other),
      );
    },
    (x) => {
      const [limit, stride, axis] = [size(1), i32(int(1, 2)), int(0, 2)];
      const body = pick([
        (y) => tw.concat([y, x], axis),
        (y) => tw.transpose(y, [1, 0, 2]),
        (y) => tw.add(y, x),
      ]);
      return tw.whileLoop(
        (i) => tw.less(i, limit),
        (i, y) => [tw.add(i, stride), body(y)],
        [i32(int(0, 1)), x],
      )[1];
    },
  ];
  while (pool.length < inputs.length + 6) {
    try {
      pool.push(pick(steps)(pick(pool.slice(-3))));
    } catch (error) {
      // Ordinary inference refuses a step that is invalid at every size.
      if (!tw.isTensorweaveError(error)) throw error;
    }
  }
  return pool.slice(inputs.length);
}

const NAMED = [
  ['a', 'b', 'c'],
  ['d', 'b', 1],
];
const PROGRAMS = Number(process.env.NAMED_DIMS_PROGRAMS ?? 60);

test('named dims agree with runs of random programs, at sizes that include 0 and 1', () => {
  const counts = { dims: 0, claimed: 0 };
  for (let seed = 0; seed < PROGRAMS; seed++) {
    const random = randomFrom(seed);
    const specs = NAMED.map(
      (dims) =>
        new tw.TensorSpec(
          dims.map((dim) => (dim === 1 ? 1 : null)),
          'float32',
        ),
    );
    const { graph, inputs, outputs } = tw
      .function((...xs) => randomProgram(random, xs))
      .getConcreteFunction(...specs);
    const shapes = tw.inferSymbolic(
      graph,
      Object.fromEntries(NAMED.map((dims, i) => [inputs[i].name, dims])),
    );
    const session = new tw.Session(graph, { backend: 'reference' });
    for (let run = 0; run < 6; run++) {
      const [a, b, c] = [0, 1, 2].map(() => random.pick([0, 1, 1, 2, 3, 4, 6, 7]));
      const sizes = { a, b, c, d: random.pick([a, 1, 2]) };
      const feeds = Object.fromEntries(
        NAMED.map((dims, i) => [inputs[i].name, tw.zeros(dims.map((dim) => sizes[dim] ?? dim))]),
      );
      for (const output of outputs) {
        const claimed = shapes.evaluate(output, sizes);
        if (claimed?.reduce((product, size) => product * (size || 1), 1) > 20_000) break;
        let real: readonly number[];
        try {
          real = session.run([output], { feeds })[0].dims;
        } catch (error) {
          if (!tw.isTensorweaveError(error)) throw error;
          continue;
        }
        const context = `seed ${seed}, ${output.name} at ${JSON.stringify(sizes)}: ${shapes.shapeOf(output)}`;
        expect(claimed, context).toEqual(asClaimed(real, claimed));
        counts.dims += real.length;
        counts.claimed += claimed?.filter((size) => size !== null).length ?? 0;
      }
    }
  }
  // Claiming nothing would be sound too.
  expect(counts.dims).toBeGreaterThan(PROGRAMS * 20);
  expect(counts.claimed / counts.dims).toBeGreaterThan(0.9);
});
