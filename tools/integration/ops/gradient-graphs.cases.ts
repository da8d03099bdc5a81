// The graphs that `gradients` builds for calls, branches and loops. Recording shows that TensorFlow runs them.
import * as tw from 'tensorweave';
import { f32, program } from '../../oracle/cases.js';

function repeat(count, step, start, options?) {
  const body = (i, ...state) => [tw.add(i, 1), ...step(i, ...state)];
  return tw
    .whileLoop((i) => tw.less(i, count), body, [tw.tensor(0, { dtype: 'int32' }), ...start], options)
    .slice(1);
}

const softplus = tw.customGradient((x) => ({
  value: tw.softplus(x),
  gradient: (dy) => tw.mul(dy, tw.sigmoid(x)),
}));

/** Functions of a vector `x` and a variable `w`, each of three. */
const PROGRAMS = {
  'a call': (x, w) => tw.traced(() => tw.mul(softplus(tw.mul(x, w)), w.gather([0, 0, 2])))(),
  'a cond': (x, w) =>
    tw.cond(
      tw.less(tw.sum(x), 100),
      () => tw.sin(tw.mul(x, w)),
      () => tw.mul(x, w.gather(1)),
    ),
  'a loop whose shapes change': (x, w) =>
    repeat(2, (_, y) => [tw.concat([tw.sin(y), tw.mul(w, tw.mean(y))])], [x], {
      shapeInvariants: [[], [null]],
    })[0],
  'nested loops with a cond between': (x, w) => {
    const inner = (count, y) => repeat(count, (_, z) => [tw.sin(tw.add(tw.mul(z, w), x))], [y])[0];
    return repeat(
      3,
      (i, y) => [
        tw.cond(
          tw.equal(i, 1),
          () => tw.mul(y, x),
          () => inner(i, y),
        ),
      ],
      [x],
    )[0];
  },
  'a recurrence over TensorArrays': (x, w) => {
    const empty = () => new tw.TensorArray({ dtype: 'float32', size: 3 });
    const inputs = empty().unstack(x);
    const step = (i, state, outputs) => {
      const next = tw.tanh(tw.add(tw.mul(state, w.gather(i)), inputs.read(i)));
      return [next, outputs.write(i, next)];
    };
    return repeat(3, step, [tw.tensor(0.5), empty()])[1].stack();
  },
};

export default Object.entries(PROGRAMS).map(([name, fn]) =>
  program(`the first and second derivatives of ${name}`, (add, graph) => {
    const [x] = add('EnsureShape', [f32([3], [-1, 1])], { shape: [3] });
    const [handle] = add('VarHandleOp', [], { dtype: 'float32', shape: [3], shared_name: 'w' });
    add('AssignVariableOp', [handle, tw.tensor([0.7, -1.1, 0.4])]);
    const [assigned] = add('ReadVariableOp', [handle], { dtype: 'float32' });
    const w = tw.Variable.fromHandle(handle);
    const y = graph.controlDependencies([assigned], () => tw.withGraph(graph, () => fn(x, w)));
    const first = tw.gradients(y, [x, w]);
    return [y, ...first, ...tw.gradients(first, [x, w])];
  }),
);
