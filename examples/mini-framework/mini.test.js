import { ExecutionContext } from '@tensorweave/unified-api';
import { runEverywhere } from '@tensorweave/unified-api-testutil';
import { expect, test, vi } from 'vitest';
import {
  add,
  array,
  bind,
  dot,
  jit,
  mul,
  NDArray,
  read,
  ref,
  size,
  sum,
  update,
  write,
  zeros,
} from './mini.js';
import { kernels, opSet } from './ops.js';

const wrap = (values) => values.map((value) => new NDArray(value));

/** The library as a back end. */
class MiniContext extends ExecutionContext {
  isTracing = false;
  graphOptions = opSet;

  execute(type, inputs, attrs) {
    return [bind(type, wrap(inputs), attrs).value];
  }

  constant(value) {
    return value;
  }
}

/** The same, with its `jit` for functions. */
class JitContext extends MiniContext {
  runFunction(fn, inputs) {
    const compiled = jit((arrays) =>
      wrap(
        super.runFunction(
          fn,
          arrays.map(({ value }) => value),
        ),
      ),
    );
    return compiled(wrap(inputs)).map(({ value }) => value);
  }
}

const modes = [
  { name: 'eager', context: () => new MiniContext() },
  { name: 'traced', context: () => new MiniContext(), useFunction: true },
  { name: 'under jit', context: () => new JitContext(), useFunction: true },
];
const applying = (type, attrs) => (ctx, inputs) => ctx.execute(type, inputs, attrs);
const MATRIX = [
  [1, 2],
  [3, 4],
];

test.each([
  [
    'mini::add',
    [
      [[1], [2]],
      [10, 20],
    ],
    {},
    [
      [11, 21],
      [12, 22],
    ],
  ],
  [
    'mini::mul',
    [MATRIX, 2],
    {},
    [
      [2, 4],
      [6, 8],
    ],
  ],
  ['mini::sum', [MATRIX], {}, 10],
  ['mini::dot', [MATRIX, [1, 1]], {}, [3, 7]],
  ['mini::dot', [MATRIX, [1, 1], [10, 20]], {}, [13, 27]],
  ['Size', [[[1, 2, 3]]], { axis: 1 }, 3],
  ['Update', [[1, 2], 5], { index: 1 }, [1, 5]],
])('%s is right in every mode', async (type, inputs, attrs, expected) => {
  await runEverywhere(applying(type, attrs), inputs, { modes, expected: [expected] });
});

test('a wrong kernel fails in every mode', async ({ onTestFinished }) => {
  const wrong = vi.spyOn(kernels, 'mini::add').mockImplementation(kernels['mini::mul']);
  onTestFinished(() => wrong.mockRestore());
  for (const mode of modes) {
    await expect(
      runEverywhere(applying('mini::add'), [2, 3], { modes: [mode], expected: [5] }),
    ).rejects.toThrow(`${mode.name}: output 0: element [] is 6, expected 5`);
  }
});

test('jit traces once for each shape', () => {
  const body = vi.fn(({ x, scale }) => mul(sum(x), scale));
  const total = jit(body);
  expect([[1, 2], [3, 4], [5]].map((x) => total({ x: array(x), scale: 2 }).toJS())).toEqual([6, 14, 10]);
  expect(body).toHaveBeenCalledTimes(2);
});

test('a size is known while tracing, and a wrong shape is refused then', () => {
  expect(
    jit((x) => zeros(size(x, 1)))(
      array([
        [1, 2, 3],
        [4, 5, 6],
      ]),
    ).toJS(),
  ).toEqual([0, 0, 0]);
  expect(() => jit((x) => dot(x, [1, 2, 3]))(array(MATRIX))).toThrow(/mini::dot .*\[3\]/);
  expect(() => jit((x) => zeros(sum(x)))(array([1]))).toThrow('cannot tell the dims');
});

test('an update leaves its array as it was, and dropping one is an error', () => {
  const x = array([1, 2]);
  expect([update(x, 0, 9).toJS(), jit((y) => update(y, 1, 9))(x).toJS(), x.toJS()]).toEqual([
    [9, 2],
    [1, 9],
    [1, 2],
  ]);
  const mistaken = jit((y) => {
    update(y, 0, 9);
    return y;
  });
  expect(() => mistaken(x)).toThrow(/never used[\s\S]*update\(\)/);
});

test('refs keep the order of their effects, whether or not they are the same', () => {
  const step = jit((a, b) => {
    const before = read(b);
    write(a, add(read(a), 1));
    return [before, read(b)];
  });
  const [a, b] = [ref(1), ref(10)];
  expect([...step(a, b), ...step(a, a)].map((x) => x.toJS())).toEqual([10, 10, 2, 3]);
  expect(() => write(a, [1, 2])).toThrow('Write');
});
