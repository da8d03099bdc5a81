import { exportGraphDef, Graph, importGraphDef, isGraphTensor } from '@tensorweave/graph-core';
import { standardKernels } from '@tensorweave/kernels';
import { configure, Session } from '@tensorweave/runtime';
import { type Tensor, tensor } from '@tensorweave/tensor';
import * as tw from '@tensorweave/unified-api';
import { describe, expect, test, vi } from 'vitest';
import { expectError, MODES, plain } from './support.js';

const x = tensor([1, 2]);

function square(name: string, scale: tw.TensorLike = 1): tw.ClosedFunction {
  const context = new tw.GraphContext(name);
  const input = context.addParameter('float32', [null]);
  return context.finalize([tw.withContext(context, () => tw.mul(tw.square(input), scale))]);
}

describe('contexts', () => {
  test('one abstract context has an immediate and a tracing implementation', () => {
    const contexts: tw.ExecutionContext[] = [new tw.ImmediateContext(), new tw.GraphContext('f')];
    expect(contexts.map((context) => context instanceof tw.ExecutionContext)).toEqual([true, true]);
    expect(contexts.map((context) => isGraphTensor(context.execute('Neg', [x])[0]))).toEqual([false, true]);
    expect(contexts.map((context) => tw.withContext(context, tw.isTracing))).toEqual([false, true]);
  });

  test('a tracing context adds parameters and finalizes to a function, after which it is closed', () => {
    const context = new tw.GraphContext('sum');
    const parameters = [
      context.addParameter('float32', [2]),
      context.addParameter('float32', [], { name: 'b' }),
    ];
    const fn = context.finalize(context.execute('AddV2', parameters));
    expect([fn.name, fn.inputs, fn.outputs[0].shape.dims]).toEqual(['sum', parameters, [2]]);
    expect(plain(tw.callFunction(fn, [x, tensor(1)]))).toEqual([[2, 3]]);
    expectError(() => context.addParameter('float32'), 'FAILED_PRECONDITION', 'finalized');
  });

  test('an immediate context registers functions, calls them by name and removes them', () => {
    const context = new tw.ImmediateContext();
    context.registerFunction(square('f', new tw.Variable(10)));
    expect(plain(context.callFunction('f', [x]))).toEqual([[10, 40]]);
    expect(plain(tw.withContext(context, () => tw.executeOp('f', [x])))).toEqual([[10, 40]]);
    expectError(() => context.registerFunction(square('f')), 'ALREADY_EXISTS', '"f"');
    expectError(() => context.callFunction('f', []), 'INVALID_ARGUMENT', 'takes 1 arguments, got 0');
    context.removeFunction('f');
    expect([context.hasFunction('f'), context.functionNames]).toEqual([false, []]);
    expectError(() => context.callFunction('f', [x]), 'NOT_FOUND', '"f"');
    expectError(() => context.removeFunction('f'), 'NOT_FOUND', '"f"');
  });

  test('withContext restores the previous context, also after an error', () => {
    const before = tw.currentContext();
    const context = new tw.GraphContext('f');
    expect(tw.withContext(context, tw.currentContext)).toBe(context);
    expect(() => tw.withContext(context, () => tw.add(x, [1, 2, 3]))).toThrow();
    expect(tw.currentContext()).toBe(before);
  });

  test('a wrong backend is refused when the context is made', () => {
    expectError(() => new tw.ImmediateContext({ backend: 'gpu' as never }), 'INVALID_ARGUMENT', 'gpu');
  });

  test.each<[string, (fn: () => unknown) => unknown]>([
    ['withContext', (fn) => tw.withContext(new tw.ImmediateContext(), fn)],
    ['withGraph', (fn) => tw.withGraph(new Graph(), fn)],
    ['withRecorder', (fn) => tw.withRecorder({ record() {} }, fn)],
    ['device', (fn) => tw.device('/device:CPU:0', fn)],
    ['initScope', (fn) => tw.initScope(fn)],
    ['cond', (fn) => tw.cond(tensor(true), fn, fn)],
  ])('%s refuses an async callback, and one that returns a promise', (_, run) => {
    const started = vi.fn();
    expectError(() => run(async () => started()), 'INVALID_ARGUMENT', 'async');
    expect(started).not.toHaveBeenCalled();
    expectError(() => run(() => Promise.reject(new Error('late'))), 'INVALID_ARGUMENT', 'async');
  });
});

describe.each(MODES)('%s', (_, wrap) => {
  test('ops run on the kernels of the current immediate context', () => {
    const kernels = standardKernels.extend().register('Neg', ([input]) => input, { replace: true });
    const negate = wrap((input: Tensor) => tw.neg(input));
    expect(tw.withContext(new tw.ImmediateContext({ kernels }), () => negate(x)).array()).toEqual([1, 2]);
    expect(negate(x).array()).toEqual([-1, -2]);
  });

  test('a change of the configuration loses no state', () => {
    const total = new tw.Variable(0);
    const step = wrap(() => total.assignAdd(1));
    step();
    const previous = configure({ backend: 'reference' });
    try {
      expect(step().item()).toBe(2);
    } finally {
      configure(previous);
    }
  });

  test('an attr may be a function itself', () => {
    const attrs = { then_branch: square('small'), else_branch: square('large', 10), Tout: ['float32'] };
    const choose = wrap((flag: Tensor) => tw.executeOp('If', [flag, x], attrs));
    expect(plain([choose(tensor(true)), choose(tensor(false))])).toEqual([[[1, 4]], [[10, 40]]]);
  });

  test('a recorder sees each op with its resolved attrs, its inputs as passed, and new outputs', () => {
    const w = new tw.Variable([3, 4]);
    const seen: tw.RecordedOp[] = [];
    wrap(() => tw.withRecorder({ record: (op) => seen.push(op) }, () => tw.identity(tw.mul(x, w))))();
    const [read, product, identity] = seen;
    expect(seen.map(({ type }) => type)).toEqual(['ReadVariableOp', 'Mul', 'Identity']);
    expect(product.attrs).toEqual({ T: 'float32' });
    expect(tw.Variable.ofHandle(read.inputs[0])).toBe(w);
    expect(product.inputs[0]).toBe(x);
    expect(product.inputs[1]).toBe(read.outputs[0]);
    expect(identity.outputs[0]).not.toBe(identity.inputs[0]);
  });

  test('a recorder sees a traced function as one op, whose inputs include all that it closed over', () => {
    const w = new tw.Variable([3, 4]);
    const f = tw.function((scale: Tensor) => tw.mul(tw.mul(x, w), scale));
    const seen: tw.RecordedOp[] = [];
    const result = wrap((scale: Tensor) =>
      tw.withRecorder({ record: (op) => seen.push(op) }, () => f(scale)),
    )(tensor(2));
    expect(result.array()).toEqual([6, 16]);
    const [{ type, inputs, attrs, getFunction }, ...others] = seen;
    expect([type, others]).toEqual(['StatefulPartitionedCall', []]);
    expect([inputs[1] === w.handle, inputs[2] === x]).toEqual([true, true]);
    expect(getFunction(attrs.f as never)?.inputs).toHaveLength(3);
  });

  test('a recorder can put its own ops in place of a call, and can be paused', () => {
    const seen: string[] = [];
    const recorder: tw.OpRecorder = {
      record: ({ type }) => seen.push(type),
      substitute: ({ inputs }) => [tw.exp(tw.withoutRecording(() => tw.zerosLike(inputs[0])))],
    };
    const f = tw.function((input: Tensor) => tw.neg(input));
    expect(wrap((input: Tensor) => tw.withRecorder(recorder, () => f(input)))(x).array()).toEqual([1, 1]);
    expect(seen).toEqual(['Exp']);
  });

  test('traceGraphFunction captures from the contexts around it', () => {
    const run = wrap((outer: Tensor) => {
      const fn = tw.traceGraphFunction('scale', [x], ([input]) => [tw.mul(input, outer)]);
      return tw.callFunction(fn, [x]);
    });
    expect(plain(run(tensor(3)))).toEqual([[3, 6]]);
  });
});

describe('withGraph', () => {
  test('adds ops, calls and control flow to an imported graph, which can be exported again', () => {
    const built = new Graph();
    tw.withGraph(built, () => tw.placeholder('float32', [null], 'x'));
    const graph = importGraphDef(exportGraphDef(built));
    const double = tw.function((input: Tensor) => tw.mul(input, 2));
    const y = tw.withGraph(graph, () => {
      const start = tw.add(graph.getTensor('x:0'), x);
      return tw.whileLoop(
        (value) => tw.less(tw.sum(value), 20),
        (value) => [double(value)],
        [start],
      )[0];
    });
    expect(y.shape.dims).toEqual([2]);
    const session = new Session(importGraphDef(exportGraphDef(graph)));
    expect(plain(session.run([y.name], { feeds: { 'x:0': [1, 1] } }))).toEqual([[8, 12]]);
  });

  test('a variable made in it is initialized by an op, and updated by fetching the update', () => {
    const graph = new Graph();
    const { read, step, init } = tw.withGraph(graph, () => {
      const [count, other] = [new tw.Variable(1), new tw.Variable(10)];
      return { read: tw.add(count, other), step: count.assignAdd(1), init: tw.variablesInitializer() };
    });
    const session = new Session(graph);
    expectError(() => session.run([read]), 'FAILED_PRECONDITION', /Variable/);
    session.run([], { targets: [init] });
    expect(plain([read, step, step, read].flatMap((fetch) => session.run([fetch])))).toEqual([11, 2, 3, 13]);
  });

  test('a variable made outside it is shared with the session', () => {
    const graph = new Graph();
    const w = new tw.Variable(1);
    const y = tw.withGraph(graph, () => tw.mul(w, 2));
    const session = new Session(graph);
    expect(plain(session.run([y]))).toEqual([2]);
    w.assign(5);
    expect(plain(session.run([y]))).toEqual([10]);
  });

  test('a graph tensor outside it is an error that says what to do', () => {
    const input = tw.withGraph(new Graph(), () => tw.placeholder('float32'));
    expectError(() => tw.neg(input), 'INVALID_ARGUMENT', 'withGraph');
    expectError(() => tw.withGraph(new Graph(), () => tw.neg(input)), 'INVALID_ARGUMENT', 'another graph');
  });

  test('a device scope places ops, and a variable remembers its own', () => {
    const [sum, read, call] = tw.withGraph(new Graph(), () => {
      const w = tw.device('/job:ps', () => new tw.Variable(1));
      return tw.device('/job:worker', () => [tw.add(x, x), w.read(), tw.function(() => tw.neg(w))()]);
    });
    expect([sum, read, read.op.inputs[0], call].map(({ op }) => op.device)).toEqual([
      '/job:worker',
      '/job:ps',
      '/job:ps',
      '/job:worker',
    ]);
    const { graph } = tw.function(() => tw.device('/job:a', () => tw.neg(x))).getConcreteFunction();
    expect(graph.getOperation('Neg').device).toBe('/job:a');
  });
});
