import { setTimeout as sleep } from 'node:timers/promises';
import { profile, Session } from '@tensorweave/runtime';
import { type Tensor, tensor, tensorSpec } from '@tensorweave/tensor';
import { TRACE_FIELDS } from '@tensorweave/trace-type';
import * as tw from '@tensorweave/unified-api';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { expectError, int, MODES, plain, typesIn } from './support.js';

const x = tensor([1, 2]);
const y = tensor([3, 4]);
const double = (input: Tensor): Tensor => tw.mul(input, 2);

describe.each(MODES)('%s', (_, wrap) => {
  test('arguments and results may be nested, and what is no tensor passes through', () => {
    const run = wrap(({ a, rest }: { a: Tensor; rest: [Tensor, number] }, label: string) => ({
      label,
      parts: [tw.sub(a, rest[0]), null, { scaled: tw.mul(a, rest[1]) }],
      a,
    }));
    const expected = { label: 'l', parts: [[-2, -2], null, { scaled: [5, 10] }], a: [1, 2] };
    expect(plain(run({ a: x, rest: [y, 5] }, 'l'))).toEqual(expected);
    const again = run({ rest: [y, 5], a: x }, 'l');
    expect([plain(again), Object.keys(again)]).toEqual([expected, ['label', 'parts', 'a']]);
  });

  test('a Map, and a class that declares its fields, may be passed and returned', () => {
    class Pair {
      static readonly [TRACE_FIELDS] = ['first', 'second'];
      constructor(
        readonly first: Tensor,
        readonly second: Map<string, Tensor>,
      ) {}
    }
    const swap = wrap((pair: Pair) => new Pair(pair.second.get('k') as Tensor, new Map([['k', pair.first]])));
    const result = swap(new Pair(x, new Map([['k', y]])));
    expect(result).toBeInstanceOf(Pair);
    expect(plain([result.first, result.second.get('k')])).toEqual([
      [3, 4],
      [1, 2],
    ]);
  });

  test('tensor() gives a tensor back as it is', () => {
    expect(wrap((input: Tensor) => tensor(input, { dtype: 'float32' }))(x).array()).toEqual([1, 2]);
  });

  test('tensors and variables are captured', () => {
    const w = new tw.Variable([10, 10]);
    expect(wrap((input: Tensor) => tw.add(tw.mul(input, y), w))(x).array()).toEqual([13, 18]);
  });

  test('functions nest, and an inner one may close over the tensors of an outer one', () => {
    let latest = x;
    const inner = wrap(() => double(latest));
    const outer = wrap((input: Tensor) => {
      latest = tw.add(input, 1);
      return wrap((other: Tensor) => tw.add(other, input))(inner());
    });
    expect(plain([outer(x), outer(y), outer(tensor([5]))])).toEqual([[5, 8], [11, 14], [17]]);
  });

  test('a method sees its own object, and each object makes its own variables', () => {
    class Counter {
      private total: tw.Variable | undefined;
      constructor(private readonly start: number) {}
      add(amount: Tensor): Tensor {
        this.total ??= new tw.Variable(this.start);
        return this.total.assignAdd(amount);
      }
    }
    Counter.prototype.add = wrap(Counter.prototype.add);
    const [a, b] = [new Counter(0), new Counter(100)];
    expect(plain([a, b, a].map((counter) => counter.add(tensor(1))))).toEqual([1, 101, 2]);
  });

  test('recursion that a plain argument ends is unrolled', () => {
    const power: (base: Tensor, n: number) => Tensor = wrap((base: Tensor, n: number) =>
      n === 1 ? base : tw.mul(base, power(base, n - 1)),
    );
    expect(power(x, 3).array()).toEqual([1, 8]);
  });

  test('an assertion runs on every call, though nothing uses it', () => {
    const run = wrap((input: Tensor) => {
      tw.assert(tw.less(input, 3), 'too large');
      tw.assertEqual(tw.size(input), 2);
      return input;
    });
    expect(run(x).array()).toEqual([1, 2]);
    expectError(() => run(y), 'INVALID_ARGUMENT', 'too large');
    expectError(() => run(tensor([1])), 'INVALID_ARGUMENT', 'must be equal');
  });

  test('print shows values on every call', () => {
    const error = vi.spyOn(console, 'error').mockImplementation(() => {});
    const write = vi.spyOn(process.stderr, 'write').mockImplementation(() => true);
    onTestFinished(() => void vi.restoreAllMocks());
    const run = wrap((input: Tensor) => tw.print('x is', input));
    run(x);
    run(y);
    expect([...error.mock.calls, ...write.mock.calls].join('')).toMatch(/x is \[1 2\].*x is \[3 4\]/s);
  });

  test('specializing shapes and folding constants changes no result', () => {
    const run = wrap((input: Tensor) =>
      tw.add(tw.reshape(input, [tw.size(input), 1]), tw.sum(tw.exp(tw.zeros([3])))),
    );
    expect(plain([x, tensor([[5]]), y].map((input) => run(input)))).toEqual([[[4], [5]], [[8]], [[6], [7]]]);
  });
});

describe('tracing', () => {
  test('the body runs once for each dtype, shape and plain value', () => {
    const body = vi.fn((input: Tensor, scale: number) => tw.mul(input, scale));
    const f = tw.function(body);
    const calls: [Tensor, number][] = [
      [x, 2],
      [y, 2],
      [x, 3],
      [int([1, 2]), 2],
      [tensor([1]), 2],
      [y, 2],
    ];
    expect(calls.map((args) => f(...args) && f.traceCount)).toEqual([1, 1, 2, 3, 4, 4]);
    expect(body).toHaveBeenCalledTimes(4);
    expect(f.concreteFunctions).toHaveLength(4);
  });

  test('constants are folded, so they cost nothing on later calls', () => {
    const f = tw.function((input: Tensor) => tw.add(input, tw.exp(tw.cast(tw.shape(input), 'float32'))), {
      inputSignature: [tensorSpec([null])],
    });
    f(x);
    expect(JSON.stringify(profile(() => f(y)))).not.toMatch(/Exp|Shape/);
    expect(JSON.stringify(profile(() => f(y)))).toMatch('AddV2');
  });

  test('with an inputSignature one trace serves all that fits, and plain data and variables are converted', () => {
    const f = tw.function((a: tw.TensorLike, { b }: { b: tw.TensorLike }) => tw.add(a, b), {
      inputSignature: [tensorSpec([null], 'int32'), { b: tensorSpec([], 'int32') }],
    });
    expect(
      plain([f(int([1]), { b: int(1) }), f([1, 2], { b: 2 }), f(new tw.Variable(int([5])), { b: 0 })]),
    ).toEqual([[2], [3, 4], [5]]);
    expect(f.traceCount).toBe(1);
    expectError(
      () => f(x, { b: 1 }),
      'INVALID_ARGUMENT',
      /must fit its signature \[int32\[\?\], .*got \[float32\[2\]/,
    );
    expectError(() => f([[1]], { b: 1 }), 'INVALID_ARGUMENT', 'int32[1,1]');
    expectError(() => f([0.5], { b: 1 }), 'INVALID_ARGUMENT', '0.5');
    expectError(() => Reflect.apply(f, undefined, [[1]]), 'INVALID_ARGUMENT', 'must fit its signature');
  });

  test('reduceRetracing traces for the dims that calls have in common', () => {
    const f = tw.function(double, { reduceRetracing: true });
    for (const rows of [1, 2, 3, 4]) expect(f(tw.ones([rows, 2])).dims).toEqual([rows, 2]);
    expect(f.traceCount).toBe(2);
    expect(f.getConcreteFunction(tw.ones([9, 2])).inputs[0].shape.dims).toEqual([null, 2]);
  });

  test('variables of one spec share a trace', () => {
    const f = tw.function((v: tw.Variable) => v.assignAdd(1));
    expect(plain([f(new tw.Variable(1)), f(new tw.Variable(5)), f.traceCount])).toEqual([2, 6, 1]);
  });

  test('a typed array is passed as a tensor, so a change to it is seen', () => {
    const f = tw.function((input: tw.TensorLike) => tw.neg(input));
    const data = Float32Array.of(1);
    f(data);
    data[0] = 2;
    expect([f(data).array(), f.traceCount]).toEqual([[-2], 1]);
  });

  test('only the latest traces are kept', () => {
    const f = tw.function(double, { maxTraces: 2 });
    for (const size of [1, 2, 3]) f(tw.ones([size]));
    expect(f.concreteFunctions.map(({ inputs }) => inputs[0].shape.dims)).toEqual([[3], [2]]);
  });

  test('a trace keeps neither the tensors nor the variables that it was first called with', async () => {
    const f = tw.function((input: Tensor, v: tw.Variable) => tw.add(input, v));
    const refs = (() => {
      const args = [tensor([1]), new tw.Variable([1])] as const;
      f(...args);
      return args.map((arg) => new WeakRef(arg));
    })();
    await sleep(0);
    globalThis.gc?.();
    expect([refs.map((ref) => ref.deref()), f.traceCount]).toEqual([[undefined, undefined], 1]);
  });

  class Scaler {
    constructor(readonly scale: number) {}
    apply(input: Tensor): Tensor {
      return tw.mul(input, this.scale);
    }
  }

  test('bind gives the method of one object, which getConcreteFunction asks for', () => {
    const method = tw.function(Scaler.prototype.apply);
    const scaler = new Scaler(3);
    expect(method.call(scaler, x).array()).toEqual([3, 6]);
    expect(method.bind(scaler).getConcreteFunction(x)(y).array()).toEqual([9, 12]);
    expect(method.traceCount).toBe(1);
    expectError(() => method.getConcreteFunction(x), 'INVALID_ARGUMENT', 'apply.bind(object)');
  });

  test('as a decorator it binds the method on each instance', () => {
    const addInitializer = vi.fn();
    const context: Partial<ClassMethodDecoratorContext> = { kind: 'method', name: 'apply', addInitializer };
    const apply = tw.traced(Scaler.prototype.apply, context as ClassMethodDecoratorContext);
    const scaler = { scale: 3, apply };
    addInitializer.mock.calls[0][0].call(scaler);
    expect(scaler.apply.getConcreteFunction(x)(y).array()).toEqual([9, 12]);
  });

  test('a function that ignores this has the same traces on any object', () => {
    const holder = { f: tw.function(double) };
    holder.f(x);
    holder.f.getConcreteFunction(x);
    expect(holder.f.traceCount).toBe(1);
  });

  test('wrong options are refused', () => {
    expectError(() => tw.function(double, { signature: [] } as never), 'INVALID_ARGUMENT', '"signature"');
    expectError(
      () => tw.function(double, { inputSignature: tensorSpec([]) as never }),
      'INVALID_ARGUMENT',
      'must be an array',
    );
    expectError(() => new tw.Variable(1, 'int32' as never), 'INVALID_ARGUMENT', 'options of a Variable');
    expectError(() => tw.function(3 as never), 'INVALID_ARGUMENT', 'takes a function, got 3');
  });

  test('runFunctionsEagerly lets the body see values', () => {
    const f = tw.function((input: tw.TensorLike) => tw.sum(input).item(), {
      inputSignature: [tensorSpec([2], 'int64')],
    });
    const previous = tw.runFunctionsEagerly(true);
    onTestFinished(() => void tw.runFunctionsEagerly(previous));
    expect([previous, f([1, 2]), f.traceCount]).toEqual([false, 3n, 0]);
  });
});

describe('getConcreteFunction', () => {
  const w = new tw.Variable([1, 1]);
  const f = tw.function((input: Tensor, { bias }: { bias: Tensor }) => ({
    sum: tw.add(input, bias),
    scaled: tw.mul(input, w),
  }));

  test('takes values or specs, and finds the same trace', () => {
    const concrete = f.getConcreteFunction(x, { bias: y });
    expect(f.getConcreteFunction(tensorSpec([2]), { bias: tensorSpec([2]) })).toBe(concrete);
    expect(concrete.inputs.map(({ op, dtype }) => `${op.name} ${dtype}`)).toEqual([
      'input float32',
      'bias float32',
      'capture resource',
    ]);
    expect(concrete.inputs[2].handleData?.shapeAndType[0].shape.dims).toEqual([2]);
    expect(concrete.captures).toEqual([w.handle]);
    expect(concrete.outputs).toEqual([concrete.structuredOutputs.scaled, concrete.structuredOutputs.sum]);
    expect([tw.isConcreteFunction(concrete), tw.isTracedFunction(f), tw.isTracedFunction(double)]).toEqual([
      true,
      true,
      false,
    ]);
  });

  test('gives a function that takes whatever fits its specs', () => {
    const concrete = f.getConcreteFunction(tensorSpec([null, 2]), { bias: tensorSpec([]) });
    expect(concrete.outputs.map(({ shape }) => shape.dims)).toEqual([
      [null, 2],
      [null, 2],
    ]);
    expect(concrete(tensor([[1, 2]]), { bias: tensor(1) }).sum.array()).toEqual([[2, 3]]);
    expectError(() => concrete(x, { bias: y }), 'INVALID_ARGUMENT', 'must fit its signature');
    expectError(
      () => f(tensorSpec([2]) as never, { bias: y }),
      'INVALID_ARGUMENT',
      'only to getConcreteFunction',
    );
  });

  test('needs no arguments with a signature, and its graph runs in a session', () => {
    const g = tw.function((input: Tensor) => tw.add(input, y), {
      inputSignature: [tensorSpec([2], 'float32', 'pixels')],
    });
    const concrete = g.getConcreteFunction();
    expect(typesIn(concrete)).toEqual(['Placeholder', 'Const', 'AddV2', 'Identity']);
    expect(plain(new Session(concrete.graph).run(concrete.outputs, { feeds: { 'pixels:0': x } }))).toEqual([
      [4, 6],
    ]);
  });
});
