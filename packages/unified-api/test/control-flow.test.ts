import { type Tensor, tensor, tensorSpec } from '@tensorweave/tensor';
import * as tw from '@tensorweave/unified-api';
import { describe, expect, test } from 'vitest';
import { expectError, int, MODES, plain, typesIn } from './support.js';

const x = tensor([1, 2]);
const [yes, no] = [tensor(true), tensor(false)];
const floats = (size: tw.TensorLike, more = {}): tw.TensorArray =>
  new tw.TensorArray({ dtype: 'float32', size, ...more });

describe.each(MODES)('%s', (_, wrap) => {
  describe('cond', () => {
    test('gives the structure that a branch returns, with numbers as tensors', () => {
      const run = wrap((flag: Tensor, input: Tensor) =>
        tw.cond(
          flag,
          () => ({ a: tw.neg(input), b: 1 }),
          () => ({ b: 2, a: x }),
        ),
      );
      expect(plain([run(yes, x), run(no, tensor([3, 4]))])).toEqual([
        { a: [-1, -2], b: 1 },
        { a: [1, 2], b: 2 },
      ]);
    });

    test("runs only one branch's effects, in program order", () => {
      const v = new tw.Variable(1);
      const run = wrap((flag: Tensor) => {
        const before = v.read();
        tw.cond(
          flag,
          () => void v.assignAdd(1),
          () => void v.assign(tw.mul(v, 10)),
        );
        return [before, v.read()];
      });
      expect(plain([run(yes), run(no)])).toEqual([
        [1, 2],
        [2, 20],
      ]);
    });

    test('branches may differ in shape', () => {
      const run = wrap((flag: Tensor) =>
        tw.cond(
          flag,
          () => x,
          () => tw.zeros([1, 1]),
        ),
      );
      expect(plain([run(yes), run(no)])).toEqual([[1, 2], [[0]]]);
    });

    test('the predicate is one value of any dtype or rank', () => {
      const run = wrap((flag: tw.TensorLike) =>
        tw.cond(
          flag,
          () => 1,
          () => 2,
        ),
      );
      expect(plain([true, tensor([false]), int(3)].map((flag) => run(flag)))).toEqual([1, 2, 1]);
      expectError(() => run(tw.less(x, 2)), 'INVALID_ARGUMENT', 'must be a single value');
    });
  });

  describe('whileLoop', () => {
    test('runs as often as the data says, which may be never', () => {
      const run = wrap((limit: Tensor) =>
        tw.whileLoop(
          (i) => tw.less(i, limit),
          (i, total) => [tw.add(i, 1), tw.add(total, x)],
          [int(0), tw.zeros([2])],
        ),
      );
      expect(plain([run(int(3)), run(int(0))])).toEqual([
        [3, [3, 6]],
        [0, [0, 0]],
      ]);
    });

    test('its variables may be nested and may change shape', () => {
      const run = wrap((start: Tensor) =>
        tw.whileLoop(
          ({ items }) => tw.less(tw.size(items), 5),
          ({ items, last }) => [
            { items: tw.concat([items, items]), last: tw.add(last, items.shape.rank ?? 0) },
          ],
          [{ items: start, last: 0 }],
        ),
      );
      expect(plain(run(x))).toEqual([{ items: [1, 2, 1, 2, 1, 2, 1, 2], last: 2 }]);
    });

    test('loops and conditionals nest, with effects in the test and in the body', () => {
      const [tests, odd] = [new tw.Variable(0), new tw.Variable(0)];
      const countOdd = (limit: Tensor): unknown =>
        tw.whileLoop(
          (j) => tw.less(j, limit),
          (j) => [
            tw.cond(
              tw.mod(j, 2),
              () => odd.assignAdd(1) && tw.add(j, 1),
              () => tw.add(j, 1),
            ),
          ],
          [0],
        );
      const run = wrap((limit: Tensor) => {
        tw.whileLoop(
          (i) => tests.assignAdd(1) && tw.less(i, limit),
          (i) => {
            countOdd(i);
            return [tw.add(i, 1)];
          },
          [0],
        );
        return [tests.read(), odd.read()];
      });
      expect(plain(run(tensor(5)))).toEqual([6, 4]);
    });

    test('maximumIterations ends it', () => {
      const run = wrap(() =>
        tw.whileLoop(
          () => true,
          (value) => [tw.mul(value, 2)],
          [1],
          { maximumIterations: 4 },
        ),
      );
      expect(plain(run())).toEqual([16]);
    });

    test('a body that changes the structure or a dtype is refused', () => {
      const loop = (body: (i: Tensor) => unknown) =>
        wrap(() => tw.whileLoop((i) => tw.less(i, 1), body as never, [0, 0]));
      expectError(
        loop((i) => [i]),
        'INVALID_ARGUMENT',
        '[tensor, tensor], got [tensor]',
      );
      expectError(
        loop((i) => [i, int(1)]),
        'INVALID_ARGUMENT',
        'loop variable 1 must keep its dtype, float32',
      );
    });
  });

  describe('TensorArray', () => {
    test('writes give new arrays, and an element that was never written reads as zeros', () => {
      const run = wrap(() => {
        const first = floats(3).write(0, x);
        const second = first.write(2, [5, 6]);
        return [first.stack(), second.read(2), second.gather([2, 0]), second.concat(), second.size()];
      });
      expect(plain(run())).toEqual([
        [
          [1, 2],
          [0, 0],
          [0, 0],
        ],
        [5, 6],
        [
          [5, 6],
          [1, 2],
        ],
        [1, 2, 0, 0, 5, 6],
        3,
      ]);
    });

    test('unstack and scatter fill it from rows', () => {
      expect(
        plain(wrap(() => [floats(2).unstack(x).read(1), floats(3).scatter([2, 0], x).stack()])()),
      ).toEqual([2, [2, 0, 1]]);
    });

    test('a loop fills it, and it grows if its size is dynamic', () => {
      const run = wrap((count: Tensor) => {
        const start = floats(0, { dynamicSize: true, elementShape: [] });
        return tw
          .whileLoop(
            (i) => tw.less(i, count),
            (i, items) => [tw.add(i, 1), items.write(i, tw.square(i))],
            [0, start],
          )[1]
          .stack();
      });
      expect(plain([run(tensor(3)), run(tensor(0))])).toEqual([[0, 1, 4], []]);
    });

    test('it passes through cond and through functions', () => {
      const put = wrap((items: tw.TensorArray, flag: Tensor) =>
        tw.cond(
          flag,
          () => items.write(1, x),
          () => items,
        ),
      );
      const run = wrap((flag: Tensor) => put(floats(2).write(0, x), flag).stack());
      expect(plain([run(yes), run(no)])).toEqual([
        [
          [1, 2],
          [1, 2],
        ],
        [
          [1, 2],
          [0, 0],
        ],
      ]);
    });

    test('elements differ in shape only if inferShape is off', () => {
      const run = wrap((inferShape: boolean) => floats(2, { inferShape }).write(0, x).write(1, [3]).concat());
      expect(run(false).array()).toEqual([1, 2, 3]);
      expectError(() => run(true), 'INVALID_ARGUMENT', 'have shape [2], got [1]');
    });

    test('a wrong dtype or index is refused', () => {
      expectError(
        wrap(() => floats(1).write(0, int(1))),
        'INVALID_ARGUMENT',
        'holds float32',
      );
      expectError(
        wrap(() => floats(1).write(1, x).stack()),
        'INVALID_ARGUMENT',
        'out of range',
      );
    });
  });
});

describe('in a trace', () => {
  test("they are TensorFlow's functional ops, stateless where they can be, with their shapes known", () => {
    const v = new tw.Variable(0);
    const concrete = tw
      .function((flag: Tensor, rows: Tensor) => [
        tw.cond(
          flag,
          () => rows,
          () => tw.zeros([1, 2]),
        ),
        tw.cond(
          flag,
          () => v.read(),
          () => tw.scalar(0),
        ),
        tw
          .whileLoop(
            (i) => tw.less(i, 3),
            (i, items) => [tw.add(i, 1), items.write(i, rows)],
            [0, floats(3)],
          )[1]
          .stack(),
        tw.whileLoop(
          (i) => tw.less(i, v),
          (i) => [tw.add(i, 1)],
          [0],
        )[0],
      ])
      .getConcreteFunction(tensorSpec([], 'bool'), tensorSpec([4, 2]));
    expect(typesIn(concrete).filter((type) => /If|While|List/.test(type))).toEqual([
      'StatelessIf',
      'If',
      'TensorListReserve',
      'StatelessWhile',
      'TensorListStack',
      'While',
    ]);
    expect(concrete.outputs.map(({ shape }) => shape.dims)).toEqual([[null, 2], [], [3, 4, 2], []]);
  });

  test('branches that differ in structure or dtype are refused', () => {
    const run = (other: unknown) => () =>
      tw.function((flag: Tensor) =>
        tw.cond(
          flag,
          (): unknown => x,
          () => other,
        ),
      )(yes);
    expectError(run([x]), 'INVALID_ARGUMENT', 'same structure, got tensor and [tensor]');
    expectError(run(int(1)), 'INVALID_ARGUMENT', 'same dtypes, got (float32) and (int32)');
  });
});
