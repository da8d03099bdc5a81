import { valueAndGrad } from '@tensorweave/autodiff';
import * as tw from '@tensorweave/unified-api';
import fc from 'fast-check';
import { test } from 'vitest';
import { expectClose, f64, repeat } from './support.js';

/** An expression over a stack of tensors, which starts as two inputs and grows inside loops and calls. */
const { expression } = fc.letrec((tie) => {
  const inner = tie('expression');
  const node = (kind, arity) => fc.tuple(fc.constant(kind), fc.nat(3), ...new Array(arity).fill(inner));
  const leaves = fc.oneof(node('value', 0), node('value', 0), node('read', 0), node('gather', 0));
  const nodes = Object.entries({ sin: 1, mul: 2, assign: 1, call: 2, cond: 3, loop: 3, list: 2 });
  return {
    expression: fc.oneof(
      { maxDepth: 3, depthSize: 'xlarge' },
      leaves,
      ...nodes.map(([kind, arity]) => node(kind, arity)),
    ),
  };
});

function evaluate([kind, n, a, b, c], stack, w, wrap) {
  const run = (child, ...pushed) => evaluate(child, [...pushed, ...stack], w, wrap);
  const rules = {
    value: () => stack[n % stack.length],
    read: () => w.read(),
    gather: () => w.gather([n % 2, 0]),
    sin: () => tw.sin(run(a)),
    mul: () => tw.tanh(tw.mul(run(a), run(b))),
    assign: () => tw.mul(run(a), w.assignAdd(f64([0.1, -0.2]))),
    call: () => wrap((x) => run(b, x))(run(a)),
    cond: () =>
      tw.cond(
        tw.greater(tw.sum(run(a)), 0),
        () => run(b),
        () => run(c),
      ),
    loop: () => repeat(n, (_, x, y) => [run(b, x, y), run(c, y, x)], [run(a), stack[0]])[0],
    list: () =>
      new tw.TensorArray({ dtype: 'float64', size: 2 })
        .write(0, run(a))
        .write(1, run(b))
        .read(n % 2),
  };
  return rules[kind]();
}

/** First and second derivatives by both inputs and the variable, and the variable afterwards. */
function derivatives(program, wrapCalls, wrapAll) {
  const w = new tw.Variable(f64([0.6, -0.8]));
  const forward = wrapCalls((x, y) => evaluate(program, [x, y], w, wrapCalls));
  const gradsOf = (fn, x, y) => valueAndGrad(fn, [x, y, w]).grads.map((dx) => dx ?? f64([0, 0]));
  const both = wrapAll((x, y) => {
    let first = [];
    const steepness = () => {
      first = gradsOf(() => tw.sin(forward(x, y)), x, y);
      return first.map(tw.square);
    };
    return [gradsOf(steepness, x, y), first];
  });
  return [both(f64([0.3, 1.1]), f64([-0.9, 0.4])), w];
}

test('random programs have the same derivatives op by op, as calls under a tape, and in one trace', () => {
  const plainly = (fn) => fn;
  const property = fc.property(expression, (program) => {
    const expected = derivatives(program, plainly, plainly);
    expectClose(derivatives(program, tw.traced, plainly), expected, 1e-9);
    expectClose(derivatives(program, tw.traced, tw.traced), expected, 1e-9);
  });
  fc.assert(property, { seed: 1, numRuns: 25 });
});
