import { constant, f32, fed, op, program } from '../../oracle/cases.js';

const seed = fed([7, -3], 'int32');
const seeds = { seed: 11, seed2: -5 };
/** The counter is about to carry into its upper half. */
const keyed = [fed([2n ** 63n + 9n], 'uint64'), fed([2n ** 64n - 1n, 4n], 'uint64'), 1];
const bounds = (dtype) => [constant(-3, dtype), constant(1000, dtype)];

export default [
  ...['float16', 'bfloat16', 'float32', 'float64'].flatMap((dtype) => [
    ...['StatelessRandomUniform', 'StatelessRandomNormal', 'StatelessTruncatedNormal'].flatMap((name) => [
      op(name, [[3, 3], seed], { dtype }),
      op(`${name}V2`, [[7], ...keyed], { dtype }),
    ]),
    ...['RandomUniform', 'RandomStandardNormal', 'TruncatedNormal'].map((name) =>
      op(name, [[5]], { dtype, ...seeds }),
    ),
  ]),
  ...['int32', 'int64'].flatMap((dtype) => [
    op('StatelessRandomUniformInt', [[5], seed, ...bounds(dtype)]),
    op('StatelessRandomUniformIntV2', [[5], ...keyed, ...bounds(dtype)]),
    op('RandomUniformInt', [[5], ...bounds(dtype)], seeds),
  ]),
  ...['int32', 'uint64'].flatMap((dtype) => [
    op('StatelessRandomUniformFullInt', [[5], seed], { dtype }),
    op('StatelessRandomUniformFullIntV2', [[5], ...keyed], { dtype }),
  ]),
  op('StatelessRandomUniform', [[2], fed([1, 2, 3], 'int32')]),
  op('StatelessRandomUniformV2', [[2], ...keyed.with(2, 2)]),
  op('StatelessRandomUniformInt', [[2], seed, 4, 4]),
  op('StatelessRandomGetAlg', []),
  op('StatelessRandomGetKeyCounter', [fed([2n ** 40n, -1n], 'int64')]),
  op('StatelessRandomGetKeyCounterAlg', [seed]),
  op('StatelessShuffle', [f32([6]), ...keyed]),
  op('RandomShuffle', [f32([5, 2])], seeds),
  op('StatelessMultinomial', [fed([[0, -Infinity, 1]]), 9, seed]),
  op('Multinomial', [f32([2, 4]), 5], { output_dtype: 'int32', ...seeds }),
  op('Multinomial', [f32([2, 0]), 5], seeds),

  program('RngReadAndSkip and RngSkip move a generator on', (add) => {
    const [state] = add('VarHandleOp', [], { dtype: 'int64', shape: [3], shared_name: 'generator' });
    add('AssignVariableOp', [state, constant([-300n, 1n, 7n], 'int64')]);
    add('RngSkip', [state, constant(1, 'int64'), constant(1, 'int64')]);
    const before = add('RngReadAndSkip', [state, 1, constant(5, 'uint64')]);
    return [...before, ...add('ReadVariableOp', [state], { dtype: 'int64' })];
  }),
];
