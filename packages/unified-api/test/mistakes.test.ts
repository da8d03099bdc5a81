// Mistakes get errors that point at the user's line, and dropped results are reported.
import { readFileSync } from 'node:fs';
import { Graph } from '@tensorweave/graph-core';
import { Session } from '@tensorweave/runtime';
import { checkUsage, markUsed } from '@tensorweave/should-use';
import { type Tensor, tensor, tensorSpec } from '@tensorweave/tensor';
import * as tw from '@tensorweave/unified-api';
import { describe, expect, test } from 'vitest';
import { errorOf, expectError, MODES } from './support.js';

const x = tensor([1, 2]);
const lines = readFileSync(new URL(import.meta.url), 'utf8').split('\n');
const asNumber = (value: unknown): number => value as number;
const pair = (): tw.TensorArray => new tw.TensorArray({ dtype: 'float32', size: 2 });

/** Checks the message, and that the last line of this file that it names holds `code`. */
function expectMistake(fn: () => unknown, message: string | RegExp, code: string): void {
  const error = errorOf(fn);
  expect(error.message).toMatch(message);
  const line = /(?:created|called) at .*mistakes\.test\.ts:(\d+)/.exec(error.message)?.[1];
  expect(lines[Number(line) - 1]).toContain(code);
}

describe.each(MODES)('%s', (_, wrap) => {
  test('a shape mismatch', () => {
    const run = wrap((input: Tensor) => {
      const negated = tw.neg(input);
      return tw.add(negated, [1, 2, 3]);
    });
    expectMistake(() => run(x), /AddV2.*\[2\], \[3\]/s, 'tw.add(negated');
  });

  test('a shape mismatch inside a composite op', () => {
    const run = wrap(() => tw.layerNorm(x, [1, 2, 3]));
    expectMistake(run, 'AddV2', 'tw.layerNorm');
  });

  test('a tensor or a variable coerced to a number by + or <', () => {
    const coercions = [(value: unknown) => asNumber(value) + 1, (value: unknown) => asNumber(value) < 1];
    for (const value of [x, new tw.Variable(1)]) {
      for (const coerce of coercions) {
        const error = errorOf(() => wrap(coerce)(value));
        expect(error.message).toMatch('cannot be used as a number');
        expect(lines[Number(/mistakes\.test\.ts:(\d+)/.exec(error.stack ?? '')?.[1]) - 1]).toContain(
          'coercions =',
        );
      }
    }
  });

  test.each<[string, () => unknown]>([
    ['write', () => pair().write(0, 1)],
    ['scatter', () => pair().scatter([0, 1], x)],
    ['unstack', () => pair().unstack(x)],
  ])('the dropped result of TensorArray.%s is reported', (method, drop) => {
    const { message } = errorOf(() => checkUsage(wrap(() => void drop())));
    expect(message).toMatch(new RegExp(`never used.*TensorArray.*${method}.*\\n.*mistakes\\.test\\.ts`, 's'));
  });

  test("the framework's own values cause no report", () => {
    const v = new tw.Variable(0);
    const fill = wrap((flag: Tensor) => {
      v.assignAdd(1);
      tw.assert(true);
      markUsed(pair().write(0, 1));
      const [, items] = tw.whileLoop(
        (i) => tw.less(i, 2),
        (i, list) => [tw.add(i, 1), list.write(i, i)],
        [0, pair()],
      );
      return {
        items: tw.cond(
          flag,
          () => items.write(0, 5),
          () => items.unstack(x),
        ),
      };
    });
    expect(() => checkUsage(() => void fill(tensor(true)))).not.toThrow();
  });
});

describe('in a trace', () => {
  test('a mismatch that only the run shows points at the line that made the op', () => {
    const join = (a: Tensor, b: Tensor): Tensor => tw.mul(a, b);
    const f = tw.function(join, { inputSignature: [tensorSpec([null]), tensorSpec([null])] });
    expectMistake(() => f(x, tensor([1, 2, 3])), '[2], [3]', 'tw.mul(a, b)');
  });

  test.each(['data', 'array', 'item', 'bytes'] as const)('reading a value with %s()', (method) => {
    const f = tw.function((input: Tensor) => input[method]());
    expectMistake(() => f(x), `with ${method}(): it has none while a function is traced`, 'input[method]()');
  });

  test('asking for dims that are unknown', () => {
    const count = (input: Tensor): number => input.dims[0];
    expect(tw.function(count)(x)).toBe(2);
    expectMistake(
      () => tw.function(count).getConcreteFunction(tensorSpec([null])),
      'shape(x)',
      'input.dims[0]',
    );
  });

  test('a tensor that escaped its function', () => {
    let leaked = x;
    tw.function(function leaky(input: Tensor) {
      leaked = tw.neg(input);
    })(x);
    const use = (): Tensor => tw.exp(leaked);
    for (const run of [use, tw.function(use)])
      expectMistake(run, /made at .*escaped from the traced function "leaky/, 'tw.exp(leaked)');
    expectError(() => tw.function(tw.neg)(leaked), 'INVALID_ARGUMENT', 'escaped');
    expectError(
      tw.function(() => leaked),
      'INVALID_ARGUMENT',
      'escaped',
    );
    expectError(() => new tw.Variable(leaked), 'INVALID_ARGUMENT', 'escaped');
  });

  test('a tensor that would escape in an instance of a class', () => {
    class Box {
      constructor(readonly content: Tensor) {}
    }
    const pack = tw.function((input: Tensor) => new Box(input));
    expectMistake(() => pack(x), 'returned an instance of Box', 'pack(x)');
  });

  test('a tensor that escaped a branch', () => {
    const f = tw.function((flag: Tensor) => {
      let inner = x;
      tw.cond(
        flag,
        () => {
          inner = tw.neg(x);
        },
        () => {},
      );
      return tw.abs(inner);
    });
    expectMistake(() => f(tensor(true)), 'escaped from the traced function "cond_true', 'tw.abs(inner)');
  });

  test('an async function, or one that returns a promise', () => {
    const declare = (): unknown => tw.function(async () => x);
    expectMistake(declare, 'async', 'tw.function(async');
    const promising = tw.function(() => Promise.resolve(x));
    expectMistake(() => promising(), 'async', 'promising()');
  });

  test('endless recursion, with the same arguments or with ever new ones', () => {
    const same: (input: Tensor) => Tensor = tw.function((input: Tensor) => same(tw.neg(input)));
    expectMistake(() => same(x), 'endless recursion', 'same(tw.neg');
    const counting: (depth: number) => Tensor = tw.function((depth: number) => counting(depth + 1));
    expectMistake(() => counting(0), 'endless recursion', 'counting(depth + 1)');
    const halve = (n: Tensor): Tensor =>
      tw.cond(
        tw.less(n, 1),
        () => n,
        () => halve(tw.div(n, 2)),
      );
    expectError(() => tw.function(halve)(tensor(4)), 'RESOURCE_EXHAUSTED', 'endless recursion');
    const untraced = (input: Tensor): Tensor => untraced(input);
    expectError(() => tw.function(untraced)(x), 'RESOURCE_EXHAUSTED', 'endless recursion');
    expect(tw.isTracing()).toBe(false);
  });

  test('a dropped result is reported when tracing ends, and a failed trace is not kept', () => {
    let finished = false;
    const f = tw.function(() => {
      pair().write(0, 1);
      finished = true;
    });
    for (const _ of [1, 2]) expect(f).toThrow('never used');
    expect([finished, f.traceCount]).toEqual([true, 0]);
  });
});

describe('in a hand-built graph', () => {
  test.each<[string, () => unknown]>([
    ['Assert', () => tw.assert(true)],
    ['Assert', () => tw.assertEqual(x, x)],
    ['init', () => tw.variablesInitializer([new tw.Variable(1)])],
  ])('a dropped %s is reported', (name, build) => {
    expect(() => checkUsage(() => void tw.withGraph(new Graph(), build))).toThrow(
      new RegExp(`never used.*${name}`),
    );
  });

  test('running one, or depending on it, is use', () => {
    checkUsage(() => {
      const graph = new Graph();
      const { y, init } = tw.withGraph(graph, () => {
        const input = tw.placeholder('float32', [], 'x');
        const check = tw.assert(tw.greater(input, new tw.Variable(0)), 'not positive');
        return {
          y: graph.controlDependencies(check ? [check] : [], () => tw.log(input)),
          init: tw.variablesInitializer(),
        };
      });
      const session = new Session(graph);
      session.run([], { targets: [init] });
      expect(session.run([y], { feeds: { 'x:0': 1 } })[0].item()).toBe(0);
      expectError(() => session.run([y], { feeds: { 'x:0': -1 } }), 'INVALID_ARGUMENT', 'not positive');
    });
  });
});
