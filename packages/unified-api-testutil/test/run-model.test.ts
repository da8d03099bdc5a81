import { valueAndGrad } from '@tensorweave/autodiff';
import { standardKernels } from '@tensorweave/kernels';
import { tensor } from '@tensorweave/tensor';
import * as tw from '@tensorweave/unified-api';
import { describe, expect, test, vi } from 'vitest';
import {
  buildFunction,
  buildImmediateExecutionContext,
  createParamsForInputs,
  getValue,
  runModel,
} from '../src/index.js';

const refusal = (message) =>
  expect.objectContaining({ code: 'INVALID_ARGUMENT', message: expect.stringMatching(message) });
const arrays = (outputs) => outputs.map((output) => output && getValue(output).array());

describe('contexts', () => {
  test.each(['reference', 'wasm'])('an immediate context on %s runs ops at once', (backend) => {
    const ctx = buildImmediateExecutionContext({ backend });
    expect(arrays(ctx.execute('Neg', [tensor([1, 2])]))).toEqual([[-1, -2]]);
  });

  test('an unknown backend and a missing name are refused', () => {
    expect(() => buildImmediateExecutionContext({ backend: 'gpu' })).toThrow(refusal(/gpu/));
    expect(() => buildFunction()).toThrow(refusal(/name/));
  });

  test('createParamsForInputs gives one parameter per input, with its dtype, shape and handle data', () => {
    const ctx = buildFunction('f');
    const x = tensor([[1, 2]], { dtype: 'int64' });
    const params = createParamsForInputs(ctx, [x, x, tensor('a'), new tw.Variable([1, 2, 3]).handle]);
    expect(params.map(({ dtype, shape }) => `${dtype}${shape}`)).toEqual([
      'int64[1,2]',
      'int64[1,2]',
      'string[]',
      'resource[]',
    ]);
    expect(params[3].handleData.shapeAndType[0].shape.dims).toEqual([3]);
    expect(ctx.finalize([])).toMatchObject({ name: 'f', inputs: params });
  });

  test('createParamsForInputs refuses an immediate context', () => {
    expect(() => createParamsForInputs(buildImmediateExecutionContext(), [])).toThrow(
      refusal(/tracing context/),
    );
  });

  test('getValue gives a tensor, and refuses a traced handle', () => {
    const x = tensor([1]);
    expect(getValue(x)).toBe(x);
    expect(getValue(new tw.Variable([2])).array()).toEqual([2]);
    expect(() => getValue(createParamsForInputs(buildFunction('f'), [x])[0])).toThrow(
      refusal(/traced tensor/),
    );
    expect(() => getValue(null)).toThrow(refusal(/got null/));
  });
});

describe.each([false, true])('runModel with useFunction %s', (useFunction) => {
  const ctx = buildImmediateExecutionContext();
  const run = (model, inputs = []) => arrays(runModel(model, ctx, inputs, { useFunction }));

  test('makes the context that it hands the model current', () => {
    const outer = tw.currentContext();
    const model = vi.fn((given) => [tensor([given === tw.currentContext(), given.isTracing, given === ctx])]);
    expect(run(model)).toEqual([[true, useFunction, !useFunction]]);
    expect(model).toHaveBeenCalledOnce();
    expect(tw.currentContext()).toBe(outer);
  });

  test('keeps null outputs at their positions', () => {
    expect(run((_, [x]) => [null, x, null, tw.neg(x), x, null], [1])).toEqual([null, 1, null, -1, 1, null]);
    expect(run(() => [null, null])).toEqual([null, null]);
    expect(run(() => [])).toEqual([]);
  });

  test('reads and changes a variable that the model closes over, once', () => {
    const v = new tw.Variable(1);
    run(
      (_, [x]) => {
        v.assignAdd(x);
        return [null];
      },
      [2],
    );
    expect(run(() => [v])).toEqual([3]);
  });

  test('runs on the kernels of its context, wrong ones too', () => {
    const kernels = standardKernels.extend().register('Neg', ([x]) => x, { replace: true });
    const wrong = buildImmediateExecutionContext({ kernels });
    expect(arrays(runModel((_, [x]) => [tw.neg(x)], wrong, [1], { useFunction }))).toEqual([1]);
  });

  test('can be differentiated', () => {
    const [x, w] = [tensor(3), tensor(5)];
    const forward = () => runModel((_, [a]) => [tw.mul(a, w)], ctx, [x], { useFunction });
    expect(arrays(valueAndGrad(forward, [x, w]).grads)).toEqual([5, 3]);
  });

  test('can be used inside another model', () => {
    const inner = (_, [x]) => [null, tw.square(x)];
    expect(run((given, inputs) => runModel(inner, given, inputs, { useFunction: true }), [3])).toEqual([
      null,
      9,
    ]);
  });

  test('refuses what is not a model', () => {
    expect(() => run(undefined)).toThrow(refusal(/must be a function/));
    expect(() => run((_, [x]) => x, [1])).toThrow(refusal(/must return an array/));
    expect(() => run(() => [null, undefined])).toThrow(refusal(/output 1/));
    expect(() => run(async () => [])).toThrow(refusal(/async/));
    expect(() => run(() => [], tensor([1]))).toThrow(refusal(/inputs must be an array/));
  });
});

describe('runModel with useFunction', () => {
  test('registers the function for the call, and removes it', () => {
    const during = [];
    const kernels = standardKernels.extend().register(
      'Neg',
      ([x]) => {
        during.push(ctx.functionNames.length);
        return x;
      },
      { replace: true },
    );
    const ctx = buildImmediateExecutionContext({ kernels });
    runModel((_, [x]) => [tw.neg(x)], ctx, [1], { useFunction: true });
    expect([during, ctx.functionNames]).toEqual([[1], []]);
  });

  test.each([
    ['tracing', () => expect.fail('in the model'), /in the model/],
    ['the call', (_, [x, i]) => [tw.gather(x, i)], /5/],
  ])('leaves nothing behind when %s throws', (_, model, message) => {
    const [ctx, outer] = [buildImmediateExecutionContext(), tw.currentContext()];
    const inputs = [[1], tensor(5, { dtype: 'int32' })];
    expect(() => runModel(model, ctx, inputs, { useFunction: true })).toThrow(message);
    expect(ctx.functionNames).toEqual([]);
    expect(tw.currentContext()).toBe(outer);
  });
});
