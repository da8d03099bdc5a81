import { Graph } from '@tensorweave/graph-core';
import { standardShapes } from '@tensorweave/shape-registry';
import { tensor } from '@tensorweave/tensor';
import { expect, test } from 'vitest';
import { Environment } from '../src/environment.js';
import { startRun } from '../src/execute/run.js';
import { Lowerer } from '../src/lower/lower.js';
import { ChangingVariables } from '../src/passes/changing-variables.js';
import { deferUnsized } from '../src/passes/defer-unsized.js';
import { specialize } from '../src/passes/specialize.js';
import { STANDARD_DEFAULTS } from '../src/standard.js';
import { builder, int, withCode } from './build.js';

/** The program that computes `build(x)` for a 2×3 `x`, where the variable "v" holds a 2×3 value. */
function planned(build, options?, graph?) {
  const b = builder(graph);
  const x = b.input('x');
  const sample = tensor(new Float32Array(6), { shape: [2, 3] });
  const environment = new Environment({}, STANDARD_DEFAULTS);
  const create = environment.kernels.get('VarHandleOp');
  create(
    [],
    { container: '', shared_name: 'v', dtype: 'float32' },
    environment.kernelContext('v', {}),
  ).values[0].value = sample;
  const program = new Lowerer(environment.kernels).lower({
    feeds: [x],
    fetches: [build(x, b)].flat(),
    targets: [],
  });
  return specialize(
    program,
    environment,
    {
      sample: [sample],
      constants: [],
      changing: new ChangingVariables(),
    },
    startRun(options),
  ).program;
}
const opsOf = ({ nodes }) => nodes.map(({ op }) => op);

test.each([
  [
    'calls are inlined',
    (x, { op, define }) =>
      op('PartitionedCall', [x], {
        f: define('f', ['float32'], ({ op }, v) => [op('Neg', [v])]),
        Tout: ['float32'],
      }),
    ['Neg'],
  ],
  [
    'constants and shapes are folded',
    (x, { op }) => op('Mul', [x, op('Cast', [op('Size', [op('Exp', [x])])], { DstT: 'float32' })]),
    ['Mul'],
  ],
  [
    'a constant much larger than its inputs is not',
    (_, { op }) => op('Fill', [int([1000, 1000]), 1]),
    ['Fill'],
  ],
  ['common subexpressions are eliminated', (x, { op }) => [op('Mul', [x, 2]), op('Mul', [x, 2])], ['Mul']],
  ['0 and -0 are not the same', (x, { op }) => [op('Mul', [x, 0]), op('Mul', [x, -0])], ['Mul', 'Mul']],
  [
    'nor are other attrs',
    (x, { op }) => [op('LeakyRelu', [x]), op('LeakyRelu', [x], { alpha: 0.1 })],
    ['LeakyRelu', 'LeakyRelu'],
  ],
  [
    'nor stateful ops',
    (_, { op }) => [0, 1].map(() => op('RandomUniform', [int([2])], { dtype: 'float32' })),
    ['RandomUniform', 'RandomUniform'],
  ],
  [
    'no-op reshapes and casts are eliminated',
    (x, { op }) => op('Cast', [op('Reshape', [x, int([-1, 3])])], { DstT: 'float32' }),
    [],
  ],
  [
    'a variable that is only read is a constant',
    (x, { op, variable, read }) => op('Mul', [x, op('Exp', [read(variable('v'))])]),
    ['Mul'],
  ],
  [
    'a read after a write is the value written',
    (x, { op, variable, read }) => read(variable('v'), [op('AssignAddVariableOp', [variable('v'), x])]),
    ['ReadVariableOp', 'AddV2', 'AssignVariableOp'],
  ],
  [
    'a constant predicate picks its branch',
    (x, { op, all }) =>
      op(
        'Merge',
        all('Switch', [x, true]).outputs.map((y, i) => op(i ? 'Exp' : 'Log', [y])),
      ),
    ['Exp'],
  ],
])('%s', (_, build, ops) => expect(opsOf(planned(build))).toEqual(ops));

test('arithmetic on sizes that depend on data waits for a later stage', () => {
  const program = deferUnsized(
    planned((x, { op }) => [op('Exp', [op('GatherNd', [x, op('Where', [x])])]), op('Neg', [x])]),
  );
  expect(opsOf(program)).toEqual(['Where', 'Neg', '$LaterStage']);
  expect(opsOf(program.nodes[2].bodies[0])).toEqual(['GatherNd', 'Exp']);
});

/** Negates a constant of `size` elements, `steps` times over. */
const negations =
  (size, steps) =>
  (_, { op }) =>
    Array.from({ length: steps }).reduce((y) => op('Neg', [y]), tensor(new Float32Array(size)));

test('a long chain on a large constant is not folded whole, which would hold every step of it', () => {
  expect(opsOf(planned(negations(2 ** 18, 8)))).toEqual([]);
  expect(opsOf(planned(negations(2 ** 18, 100))).length).toBeGreaterThan(50);
});

test('the time limit ends the folding of large constants, and lets a plan with small ones finish', () => {
  const late = (build) => planned(build, { timeoutMs: 1e-6 });
  expect(() => late(negations(4096, 2))).toThrow(withCode('DEADLINE_EXCEEDED'));
  expect(opsOf(late(negations(4, 2)))).toEqual([]);
});

test('what is repeated on a constant, as in an unrolled loop, is folded once', () => {
  const { outputs } = planned((_, { op }) => {
    const weights = op('Const', [], { value: tensor(new Float32Array(100)) });
    return [op('Neg', [weights]), op('Neg', [weights])];
  });
  expect(outputs[0].constant.size).toBe(100);
  expect(outputs[1].constant).toBe(outputs[0].constant);
});

test("a plan takes its dims from the graph's own shape functions", () => {
  const shapes = standardShapes.extend().register('Neg', () => [null], { replace: true });
  const dimsIn = (graph) => planned((x, { op }) => op('Neg', [x]), {}, graph).outputs[0].dims;
  expect([new Graph(), new Graph({ shapes })].map(dimsIn)).toEqual([[2, 3], undefined]);
});
