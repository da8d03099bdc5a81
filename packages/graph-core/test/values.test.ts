import { Graph, type GraphTensor, setConstantEvaluator, tryEvaluateConstant } from '@tensorweave/graph-core';
import { invalidArgument, tensor } from '@tensorweave/tensor';
import { describe, expect, onTestFinished, test } from 'vitest';
import { apply, constant, placeholder, variable } from './support.js';

type Build = (dims: GraphTensor, int: (value: number | number[]) => GraphTensor) => GraphTensor;

const item = (vector: GraphTensor, index: number): GraphTensor => {
  const bounds = [[index], [index + 1], [1]].map((bound) => constant(vector.graph, bound));
  return apply('StridedSlice', [vector, ...bounds], { shrink_axis_mask: 1 });
};

describe('shape functions see partly known values, here computed from the dims [?,6,4]', () => {
  test.each<[string, Build, (number | null)[]]>([
    ['Shape', (dims) => dims, [null, 6, 4]],
    ['Pack of slices', (dims, int) => apply('Pack', [item(dims, 2), item(dims, 0), int(5)]), [4, null, 5]],
    [
      'a reversed slice',
      (dims, int) =>
        apply('StridedSlice', [dims, int([0]), int([0]), int([-1])], { begin_mask: 1, end_mask: 1 }),
      [4, 6, null],
    ],
    ['Slice', (dims, int) => apply('Slice', [dims, int([1]), int([-1])]), [6, 4]],
    ['ConcatV2', (dims, int) => apply('ConcatV2', [dims, int([7]), int(-1)]), [null, 6, 4, 7]],
    ['GatherV2', (dims, int) => apply('GatherV2', [dims, int([2, 0]), int(0)]), [4, null]],
    [
      'Unpack',
      (dims) =>
        apply('Pack', dims.graph.createOp('Unpack', [dims], { attrs: { num: 3 } }).outputs.slice(0, 2)),
      [null, 6],
    ],
    ['Cast', (dims) => apply('Cast', [dims], { DstT: 'int64' }), [null, 6, 4]],
    [
      'arithmetic',
      (dims, int) => apply('FloorDiv', [apply('Mul', [dims, int(3)]), int([1, 4, 5])]),
      [null, 4, 2],
    ],
    [
      'Prod',
      (dims, int) => apply('Prod', [apply('Slice', [dims, int([1]), int([2])]), int(0)], { keep_dims: true }),
      [24],
    ],
    [
      'SelectV2',
      (dims, int) => apply('SelectV2', [apply('Less', [dims, int(5)]), int(1), dims]),
      [null, 6, 1],
    ],
    ['a division by zero', (dims, int) => apply('FloorDiv', [dims, int([1, 0, 2])]), [null, null, 2]],
    ['an overflow', (dims, int) => apply('Mul', [dims, int([1, 2 ** 30, 1])]), [null, null, 4]],
  ])('%s', (_, build, expected) => {
    const graph = new Graph();
    const dims = build(apply('Shape', [placeholder(graph, [null, 6, 4])]), (value) => constant(graph, value));
    expect(apply('Fill', [dims, constant(graph, 0)]).shape.dims).toEqual(expected);
  });

  test('paddings packed from rows', () => {
    const graph = new Graph();
    const x = placeholder(graph, [2, 3]);
    const paddings = apply('Pack', [apply('Shape', [x]), constant(graph, [10, 20])], { axis: 1 });
    expect(apply('Pad', [x, paddings]).shape.dims).toEqual([14, 26]);
  });
});

describe('tryEvaluateConstant', () => {
  test('gives constants, and what follows from them and from known shapes', () => {
    const graph = new Graph();
    const x = placeholder(graph, [null, 6]);
    const tensors = [
      apply('Identity', [constant(graph, [1.5], 'float32')]),
      apply('FloorMod', [constant(graph, -7), constant(graph, 3)]),
      apply('Rank', [x]),
      item(apply('Shape', [x]), 1),
      apply('VariableShape', [variable(graph, [2, 3])]),
    ];
    expect(tensors.map((each) => tryEvaluateConstant(each)?.array())).toEqual([[1.5], 2, 2, 6, [2, 3]]);
  });

  test('gives nothing for what depends on a feed or on state', () => {
    const graph = new Graph();
    const x = placeholder(graph, [null, 6]);
    const tensors = [
      x,
      apply('Shape', [x]),
      apply('PlaceholderWithDefault', [constant(graph, 1)], { shape: [] }),
      apply('RandomUniform', [constant(graph, [2])], { dtype: 'float32' }),
    ];
    expect(tensors.map((each) => tryEvaluateConstant(each))).toEqual(tensors.map(() => undefined));
  });

  test('follows a long chain without recursion', () => {
    let y = constant(new Graph(), 1);
    for (let i = 0; i < 10_001; i++) y = apply('Neg', [y]);
    expect(tryEvaluateConstant(y)?.item()).toBe(-1);
  });

  test('uses the default evaluator, once for each op, and never for a huge or stateful one', () => {
    const graph = new Graph();
    const root = apply('Sqrt', [constant(graph, 9, 'float32')]);
    const huge = apply('Fill', [constant(graph, [2 ** 30]), root]);
    const random = apply('RandomUniform', [constant(graph, [2])], { dtype: 'float32' });
    const failing = apply('Log', [root]);
    expect(tryEvaluateConstant(root)).toBeUndefined();
    const ran: string[] = [];
    const previous = setConstantEvaluator((op, [x]) => {
      ran.push(op.type);
      if (op.type !== 'Sqrt') throw invalidArgument('not today');
      return [tensor(Math.sqrt(x.item() as number))];
    });
    onTestFinished(() => void setConstantEvaluator(previous));
    expect([root, huge, random, failing].map((each) => tryEvaluateConstant(each)?.item())).toEqual([
      3,
      undefined,
      undefined,
      undefined,
    ]);
    expect(ran).toEqual(['Sqrt', 'Log']);
  });
});
