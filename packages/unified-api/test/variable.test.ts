import { inspect } from 'node:util';
import { resourceHandleShapeAndType } from '@tensorweave/graph-core';
import { decodeHandleData, formatHandleData } from '@tensorweave/handle-data';
import { type Tensor, tensor, tensorSpec } from '@tensorweave/tensor';
import * as tw from '@tensorweave/unified-api';
import { describe, expect, test } from 'vitest';
import { expectError, MODES, plain } from './support.js';

describe.each(MODES)('%s', (_, wrap) => {
  test('reads and writes keep program order, and a read does not change afterwards', () => {
    const v = new tw.Variable([1, 2]);
    const run = wrap(() => {
      const before = v.read();
      v.assign([10, 20]);
      v.assignAdd([1, 1]);
      const middle = tw.mul(v, 1);
      v.assignSub([5, 5]);
      return [before, middle];
    });
    expect(plain([run(), run()[0], v.read()])).toEqual([
      [
        [1, 2],
        [11, 21],
      ],
      [6, 16],
      [6, 16],
    ]);
  });

  test('order holds when one variable is passed twice', () => {
    const run = wrap((a: tw.Variable, b: tw.Variable) => {
      const before = b.read();
      a.assignAdd(1);
      return [before, b.read()];
    });
    const [v, w] = [new tw.Variable(1), new tw.Variable(10)];
    expect(plain([run(v, w), run(v, v), run(w, v)])).toEqual([
      [10, 10],
      [2, 3],
      [3, 3],
    ]);
  });

  test('order holds when a variable is both passed and captured', () => {
    const [captured, other] = [new tw.Variable(1), new tw.Variable(10)];
    const run = wrap((passed: tw.Variable) => {
      const before = captured.read();
      passed.assign(tw.mul(passed, 2));
      captured.assignAdd(1);
      return [before, passed.read()];
    });
    expect(plain([run(other), run(captured), run(other)])).toEqual([
      [1, 20],
      [2, 5],
      [5, 40],
    ]);
  });

  test('a write from outside is seen by the next call', () => {
    const v = new tw.Variable(1);
    const run = wrap(() => tw.mul(v, 2));
    expect([1, 2, 3].map((value) => v.assign(value) && run().item())).toEqual([2, 4, 6]);
  });

  test('rows are gathered and scattered', () => {
    const v = new tw.Variable([1, 2, 3]);
    const run = wrap(() => [v.scatterUpdate([0], [9]), v.scatterAdd([1, 1], [1, 1]), tw.gather(v, [1])]);
    expect(plain(run())).toEqual([[9, 2, 3], [9, 4, 3], [4]]);
  });

  test('its handle has handle data', () => {
    const v = new tw.Variable(tw.zeros([2, 3], 'int32'));
    wrap(({ handle }: tw.Variable) => {
      const [{ dtype, shape }] = handle.handleData.shapeAndType;
      expect([handle.dtype, dtype, shape.dims]).toEqual(['resource', 'int32', [2, 3]]);
      expect(formatHandleData(decodeHandleData(resourceHandleShapeAndType(handle)))).toBe(
        formatHandleData(handle.handleData),
      );
    })(v);
  });

  test('a value of another dtype or shape is refused, unless the shape was left open', () => {
    const fixed = new tw.Variable([1, 2], { name: 'w' });
    expectError(
      wrap(() => fixed.assign([1])),
      'INVALID_ARGUMENT',
      'variable "w" holds float32[2], got a float32 tensor of shape [1]',
    );
    expectError(
      wrap(() => fixed.assign(tw.zeros([2], 'int32'))),
      'INVALID_ARGUMENT',
      'int32',
    );
    const open = new tw.Variable([1], { shape: [null] });
    const grow = wrap(() => open.assign(tw.concat([open, [0]])));
    expect(plain([grow(), grow()])).toEqual([
      [1, 0],
      [1, 0, 0],
    ]);
  });

  test('fromHandle shares the value', () => {
    const v = new tw.Variable(1, { name: 'v' });
    const twin = tw.Variable.fromHandle(v.handle);
    expect([wrap(() => twin.assignAdd(1) && v.read())().item(), twin.name]).toEqual([2, 'v']);
  });

  test('a variable is made on the first call, from values that the function computes', () => {
    let w: tw.Variable | undefined;
    const run = wrap((x: Tensor) => {
      if (!w) {
        w = new tw.Variable(tw.add(tw.onesLike(x), x));
        w.assignAdd([100, 100]);
      }
      return w.assignAdd(x);
    });
    expect(plain([run(tensor([1, 2])), run(tensor([1, 1]))])).toEqual([
      [103, 105],
      [104, 106],
    ]);
  });

  test('a variable is made inside a branch of a nested function', () => {
    let w: tw.Variable | undefined;
    const counter = (x: Tensor): Tensor => {
      w ??= new tw.Variable(tw.mul(x, 2));
      return w.assignAdd(1);
    };
    const inner = wrap((x: Tensor) =>
      tw.cond(
        tw.greater(x, 0),
        () => counter(x),
        () => x,
      ),
    );
    const outer = wrap((x: Tensor) => inner(tw.add(x, 1)));
    expect(plain([outer(tensor(1)), outer(tensor(1))])).toEqual([5, 6]);
  });

  test('state that is kept per original variable is not mixed up between calls', () => {
    const counts = new Map<tw.Variable, tw.Variable>();
    const count = wrap(({ original }: tw.Variable) => {
      const slot = counts.get(original) ?? tw.initScope(() => new tw.Variable(0));
      counts.set(original, slot);
      return slot.assignAdd(1);
    });
    const outer = wrap((v: tw.Variable) => count(v));
    const [a, b] = [new tw.Variable(0), new tw.Variable(0)];
    expect(plain([a, a, b, a, b].map((v) => outer(v)))).toEqual([1, 2, 1, 3, 2]);
  });
});

test('a function that makes a variable every time, or on a later trace, is refused', () => {
  expectError(
    tw.function(() => new tw.Variable(1).read()),
    'INVALID_ARGUMENT',
    'created a variable after its first trace',
  );
  const bySize = new Map<number, tw.Variable>();
  const run = tw.function((x: Tensor) => {
    if (!bySize.has(x.size)) bySize.set(x.size, new tw.Variable(tw.zerosLike(x)));
  });
  run(tensor([1]));
  expectError(() => run(tensor([1, 2])), 'INVALID_ARGUMENT', 'created a variable after its first trace');
});

test('with specs for arguments, an initial value may depend on their shapes but not on their values', () => {
  const make = (initial: (x: Tensor) => Tensor): tw.Variable | undefined => {
    let w: tw.Variable | undefined;
    tw.function((x: Tensor) => {
      w ??= new tw.Variable(initial(x));
    }).getConcreteFunction(tensorSpec([2]));
    return w;
  };
  expect(make((x) => tw.fill(tw.shape(x), 7))?.array()).toEqual([7, 7]);
  expectError(() => make(tw.neg), 'INVALID_ARGUMENT', 'depends on "x"');
});

test('an exported trace orders its reads and writes by control edges', () => {
  const [a, b] = [new tw.Variable(1), new tw.Variable(2)];
  const { graph, graphFunction } = tw.function(() => void b.assign(a.assign(b))).getConcreteFunction();
  const stateful = graph.operations.filter(({ def }) => def?.isStateful);
  expect(stateful.slice(1).map(({ controlInputs }) => controlInputs)).toEqual(
    stateful.slice(0, -1).map((op) => [op]),
  );
  expect(graphFunction.controlOutputs).toEqual(stateful.slice(-1));
});

test('tensors, variables and the other values print readably', () => {
  expect(inspect(tw.add([1, 2], 0.5))).toBe('Tensor float32[2] [1.5, 2.5]');
  expect(inspect(new tw.Variable([1, 2], { name: 'w' }))).toBe('Variable "w" float32[2] [1, 2]');
  expect(JSON.stringify(new tw.Variable([1, 2]))).toBe('[1,2]');
  expect(inspect(new tw.TensorArray({ dtype: 'int32', elementShape: [2] }))).toBe('TensorArray of int32[2]');
  expect(inspect(tw.RaggedTensor.fromRowSplits([1], [0, 1]))).toMatch('RaggedTensor float32[1,?]');
  tw.function((x: Tensor) => expect(inspect(x)).toBe('GraphTensor "x:0" float32 [2]'))(tensor([1, 2]));
});
