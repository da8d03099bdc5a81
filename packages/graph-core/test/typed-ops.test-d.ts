import { standardShapes } from '@tensorweave/shape-registry';
import type { TensorShape } from '@tensorweave/tensor';
import { expectTypeOf } from 'vitest';
import { BareGraph, defineOps, Graph, type GraphTensor, type Operation } from '../src/index.js';

declare const x: GraphTensor;
declare const op: Operation;
const graph = new Graph();

const conv = graph.createStandardOp('Conv2D', [x, x], { attrs: { strides: [1, 1, 1, 1], padding: 'SAME' } });
expectTypeOf(conv.attrs.strides).toEqualTypeOf<readonly number[]>();
graph.createStandardOp('Placeholder', [], { name: 'x', attrs: { dtype: 'int32', shape: [null], _note: 1 } });
graph.createStandardOp('PartitionedCall', [], { attrs: { f: 'name', Tout: [] } });
// @ts-expect-error: no such op
graph.createStandardOp('Matmul', [x, x]);
// @ts-expect-error: no such attr
graph.createStandardOp('MatMul', [x, x], { attrs: { transposeA: true } });
// @ts-expect-error: no such padding
graph.createStandardOp('Conv2D', [x, x], { attrs: { padding: 'same' } });
// @ts-expect-error: it has no attrs
graph.createStandardOp('NoOp', [], { attrs: { T: 'int32' } });

standardShapes.inferStandard('MatMul', [null, null], { attrs: { transpose_b: true } });
// @ts-expect-error: no such op
standardShapes.inferStandard('Matmul', []);
// @ts-expect-error: not a bool
standardShapes.inferStandard('MatMul', [], { attrs: { transpose_b: 1 } });

// The loose forms take any op.
graph.createOp('Mine', [x], { attrs: { any: 1 } });
standardShapes.infer('Mine', [], { attrs: { any: 1 } });

if (op.is('Conv2D')) {
  expectTypeOf(op.attrs.padding).toEqualTypeOf<'SAME' | 'VALID' | 'EXPLICIT'>();
  // @ts-expect-error: no such attr
  op.attrs.stride;
} else if (op.is('MaxPool', 'AvgPool')) {
  expectTypeOf(op.attrs.ksize).toEqualTypeOf<readonly number[]>();
} else {
  expectTypeOf(op).toEqualTypeOf<Operation>();
}
// @ts-expect-error: no such op
op.is('Conv2d');

const opSet = defineOps({
  Input: { role: 'parameter', attrs: { shape: 'shape' }, shape: (c) => [c.attrs.shape] },
  Relu: { inputs: ['x'], shape: (c) => [c.input(0)] },
  Pool: {
    attrs: {
      sizes: 'int[]',
      bound: 'shape?',
      mode: { type: 'string', allowed: ['max', 'mean'] },
      eps: { type: 'float', default: 1 },
    },
    dtype: ({ attrs, inputs }) => (attrs.mode === 'max' ? inputs[0] : 'float32'),
    value: (c) => [c.attrs.sizes],
    shape({ attrs }) {
      expectTypeOf(attrs).toEqualTypeOf<{
        readonly sizes: readonly number[];
        readonly bound: TensorShape | undefined;
        readonly mode: 'max' | 'mean';
        readonly eps: number;
      }>();
      return [null];
    },
  },
});
new Graph(opSet);
new BareGraph(opSet);
// @ts-expect-error: no such type of attr
defineOps({ Mine: { attrs: { axis: 'integer' } } });
// @ts-expect-error: no such attr
defineOps({ Mine: { attrs: { axis: 'int' }, shape: (c) => [[c.attrs.axes]] } });
