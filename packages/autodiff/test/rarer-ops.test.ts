// Gradients that no recorded case can show: those of TF1 control flow and state, and those that are errors.
import { Graph } from '@tensorweave/graph-core';
import { Session } from '@tensorweave/runtime';
import { tensor } from '@tensorweave/tensor';
import { executeOp, mul, square, Variable, withGraph } from '@tensorweave/unified-api';
import { describe, expect, test } from 'vitest';
import { gradients, valueAndGrad } from '../src/index.js';

const input = (dtype, shape = []) => executeOp('Placeholder', [], { dtype, shape })[0];
const op = (type, inputs, attrs?) => executeOp(type, inputs, attrs)[0];

/** `onTrue(x)` or `onFalse(x)`, as TensorFlow 1 builds it. */
function cond(predicate, x, onTrue, onFalse) {
  const [ifFalse, ifTrue] = executeOp('Switch', [x, predicate]);
  return op('Merge', [onFalse(ifFalse), onTrue(ifTrue)]);
}

describe.each(['reference', 'wasm'])('on %s', (backend) => {
  /** `build` gives the tensors to fetch, and any ops to run before them. */
  function evaluate(build, x, ...predicates) {
    const graph = new Graph();
    const values = [tensor(x), ...predicates.map((predicate) => tensor(predicate))];
    const inputs = withGraph(graph, () => values.map(({ dtype, dims }) => input(dtype, dims)));
    const setup = [];
    const fetches = withGraph(graph, () => build(inputs, setup));
    const session = new Session(graph, { backend });
    session.run([], { targets: setup.map((result) => result.op ?? result) });
    const feeds = Object.fromEntries(inputs.map(({ name }, i) => [name, values[i]]));
    return session.run(fetches, { feeds }).map((value) => value.array());
  }

  test.each([
    [true, [27, 18]],
    [false, [-1, 0]],
  ])('a conditional on %s has first and second derivatives', (predicate, expected) => {
    const build = ([x, p]) => {
      const y = cond(
        p,
        x,
        (a) => mul(square(a), a),
        (a) => op('Neg', [a]),
      );
      const [dx] = gradients(y, x);
      return [dx, ...gradients(dx, x)];
    };
    expect(evaluate(build, 3, predicate)).toEqual(expected);
  });

  test('the gradient of the branch not taken does not run', () => {
    const checked = (a) => op('Sqrt', [op('CheckNumerics', [a], { message: 'ran' })]);
    expect(evaluate(([x, p]) => gradients(cond(p, x, checked, square), x), -2, false)).toEqual([-4]);
  });

  test.each([
    [true, [2, 4]],
    [false, [0, 0]],
  ])('a variable that one branch reads gets zeros from the other (%s)', (predicate, expected) => {
    const [ones, value] = [tensor([1, 1]), tensor([1, 2])];
    const ofRef = ([, p], setup) => {
      const ref = op('VariableV2', [], { dtype: 'float32', shape: [2] });
      setup.push(op('Assign', [ref, value]));
      const used = square(executeOp('RefSwitch', [ref, p])[1]);
      return gradients(op('Merge', [op('Switch', [ones, p]), used]), ref);
    };
    const ofResource = ([, p], setup) => {
      const handle = op('VarHandleOp', [], { dtype: 'float32', shape: [2] });
      setup.push(handle.graph.createOp('AssignVariableOp', [handle, op('Identity', [value])]));
      const read = op('ReadVariableOp', [executeOp('Switch', [handle, p])[1]], { dtype: 'float32' });
      return gradients(op('Merge', [op('Switch', [ones, p]), square(read)]), handle);
    };
    for (const build of [ofRef, ofResource]) expect(evaluate(build, 0, predicate)).toEqual([expected]);
  });

  test('gradients go through the bulk ops of a tensor array', () => {
    const floats = { dtype: 'float32' };
    const build = ([x]) => {
      const [[a, emptyA], [b, emptyB]] = [3, 2].map((size) => executeOp('TensorArrayV3', [size], floats));
      const scattered = op('TensorArrayScatterV3', [a, [2, 0, 1], x, emptyA]);
      const gathered = op('TensorArrayGatherV3', [a, [1, 2], scattered], floats);
      const split = op('TensorArraySplitV3', [b, gathered, [2, 0], emptyB]);
      return gradients(op('TensorArrayConcatV3', [b, split], floats), x, { gradYs: tensor([10, 20]) });
    };
    expect(evaluate(build, [1, 2, 3])).toEqual([[20, 0, 10]]);
  });

  test('two gradients through one tensor array do not mix', () => {
    const build = ([x]) => {
      const [handle, empty] = executeOp('TensorArrayV3', [1], { dtype: 'float32' });
      const flow = op('TensorArrayWriteV3', [handle, 0, x, empty]);
      const read = op('TensorArrayReadV3', [handle, 0, flow], { dtype: 'float32' });
      return [...gradients(square(read), x), ...gradients(mul(read, 5), x)];
    };
    expect(evaluate(build, 3)).toEqual([6, 5]);
  });
});

test('a TensorFlow 1 loop has a gradient, and its Exit keeps its name', () => {
  const graph = new Graph();
  const [x, y] = withGraph(graph, () => {
    const x = input('float32');
    const start = op('Enter', [x], { frame_name: 'loop' });
    const merged = op('Merge', [start, start]);
    const limit = op('Enter', [tensor(50)], { frame_name: 'loop', is_constant: true });
    const [done, going] = executeOp('Switch', [merged, op('LoopCond', [op('Less', [merged, limit])])]);
    merged.op.updateInput(1, op('NextIteration', [square(going)]));
    return [x, op('Exit', [done])];
  });
  const results = new Session(graph).run([y.name, ...gradients(y, x)], { feeds: { [x.name]: 3 } });
  expect(results.map((result) => result.array())).toEqual([81, 108]);
});

test('BlockLSTMV2 has the gradient of BlockLSTM with two gates swapped', () => {
  const slopes = (type, order) => {
    const w = [
      [0.1, 0.2, -0.3, 0.4],
      [0.5, -0.6, 0.7, 0.8],
    ].map((row) => order.map((gate) => row[gate]));
    const rest = [[[0.3]], [[0.2]], w, [0], [0], [0], [0, 0, 0, 0]].map((value) => tensor(value));
    const x = tensor([[[1]], [[-2]]]);
    const attrs = type === 'BlockLSTM' ? { forget_bias: 0 } : {};
    const outputs = () => executeOp(type, [tensor(2, { dtype: 'int64' }), x, ...rest], attrs)[6];
    return valueAndGrad(outputs, [x]).grads[0].array();
  };
  expect(slopes('BlockLSTMV2', [0, 2, 1, 3])).toEqual(slopes('BlockLSTM', [0, 1, 2, 3]));
});

test('a starting gradient may have the real shape of an output whose inferred shape is a wrong guess', () => {
  const graph = new Graph();
  const [x, k] = withGraph(graph, () => [input('float32', null), input('int32', [null])]);
  const y = withGraph(graph, () => op('MatrixSetDiagV3', [x, [[1], [2]], k]));
  expect(y.shape.rank).toBe(3);
  const dxs = gradients(y, x, { gradYs: tensor([[3, 4, 5]]) });
  const [dx] = new Session(graph).run(dxs, { feeds: { [x.name]: [[0, 0, 0]], [k.name]: [0, 1] } });
  expect(dx.array()).toEqual([[0, 0, 5]]);
});

describe('identities', () => {
  const x = tensor([0]);

  test('PreventGradient is an error with its message', () => {
    const forward = () => op('PreventGradient', [x], { message: 'not today' });
    expect(() => valueAndGrad(forward, [x])).toThrow(/PreventGradient.*not today/);
  });

  test('CheckNumerics checks the gradient too', () => {
    const forward = () => op('Sqrt', [op('CheckNumerics', [x], { message: 'root' })]);
    expect(() => valueAndGrad(forward, [x])).toThrow(/in the gradient: root/);
  });
});

test('ResourceGatherNd gives its variable a dense gradient', () => {
  const v = new Variable([1, 2, 3]);
  const forward = () => square(op('ResourceGatherNd', [v, [[2], [0], [2]]], { dtype: 'float32' }));
  expect(valueAndGrad(forward, [v]).grads[0].array()).toEqual([2, 0, 12]);
});
