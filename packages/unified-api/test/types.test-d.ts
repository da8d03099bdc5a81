// The type checker runs these: `npm run typecheck` fails if one does not hold.
import { Graph, type GraphTensor } from '@tensorweave/graph-core';
import { type Tensor, tensor } from '@tensorweave/tensor';
import * as tw from '@tensorweave/unified-api';
import { expectTypeOf, test } from 'vitest';

const x = tensor([1, 2]);

test('op functions give tensors whose values can be read', () => {
  expectTypeOf(tw.add(x, new tw.Variable(1)).data('float32')).toEqualTypeOf<Float32Array>();
  expectTypeOf(x.pipe(tw.mul, 2).pipe(tw.sum)).toEqualTypeOf<Tensor>();
  // @ts-expect-error An object is no tensor.
  tw.add(x, {});
});

test('a traced function keeps its parameter and result types', () => {
  const f = tw.function((input: Tensor, options: { scale: number }, label?: string) => ({
    scaled: [tw.mul(input, options.scale)] as const,
    label,
  }));
  type Result = { scaled: readonly [Tensor]; label: string | undefined };
  expectTypeOf<Parameters<typeof f>>().toEqualTypeOf<
    [input: Tensor, options: { scale: number }, label?: string]
  >();
  expectTypeOf(f(x, { scale: 2 })).toEqualTypeOf<Result>();
  expectTypeOf(f.traceCount).toEqualTypeOf<number>();

  const concrete = f.getConcreteFunction(x, { scale: 2 });
  expectTypeOf(concrete(x, { scale: 2 })).toEqualTypeOf<Result>();
  expectTypeOf(concrete.structuredOutputs.scaled[0]).toEqualTypeOf<GraphTensor>();
  // @ts-expect-error The options are missing.
  f(x);
});

test('a traced function keeps its type parameters, and an unannotated parameter is a tensor', () => {
  const first = tw.traced(<Item>(items: Item[]): Item => items[0]);
  expectTypeOf(first([x])).toEqualTypeOf<Tensor>();
  const negate = tw.function((input) => tw.neg(input));
  expectTypeOf(negate(x)).toEqualTypeOf<Tensor>();
  expectTypeOf(tw.traced).toEqualTypeOf(tw.function);
});

test('cond and whileLoop give their structure, with tensors for numbers and variables', () => {
  expectTypeOf(
    tw.cond(
      true,
      () => ({ a: 1, b: x }),
      () => ({ a: 2, b: x }),
    ),
  ).toEqualTypeOf<{ a: Tensor; b: Tensor }>();
  const items = new tw.TensorArray({ dtype: 'float32' });
  const result = tw.whileLoop(
    () => false,
    (i, list, v) => [tw.add(i, 1), list, v],
    [0, items, new tw.Variable(1)],
  );
  expectTypeOf(result).toEqualTypeOf<[Tensor, tw.TensorArray, Tensor]>();
  const forgetful = (i: Tensor): [Tensor] => [i];
  // @ts-expect-error The body leaves a variable out.
  tw.whileLoop(tw.isFinite, forgetful, [0, x]);
});

test('what withGraph returns is symbolic', () => {
  expectTypeOf(tw.withGraph(new Graph(), () => ({ y: tw.neg(x) }))).toEqualTypeOf<{ y: GraphTensor }>();
});

test('the elements of a dataset have the structure of its source', () => {
  const [element] = tw.Dataset.fromTensorSlices({ image: x, pair: [x, x], label: [1, 2] }).batch(1);
  expectTypeOf(element).toEqualTypeOf<{ image: Tensor; pair: [Tensor, Tensor]; label: Tensor }>();
});

test('it decorates a method', () => {
  class Model {
    @tw.traced
    predict(input: Tensor): Tensor {
      return tw.neg(input);
    }
  }
  expectTypeOf(new Model().predict(x)).toEqualTypeOf<Tensor>();
});

tw.executeStandardOp('TopKV2', [[1, 2], 1], { sorted: true });
// @ts-expect-error: no such op
tw.executeStandardOp('TopKv2', [[1, 2], 1]);
// @ts-expect-error: no such attr
tw.executeStandardOp('TopKV2', [[1, 2], 1], { sort: true });
