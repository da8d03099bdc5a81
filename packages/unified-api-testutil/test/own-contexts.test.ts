import { customGradient } from '@tensorweave/autodiff';
import { standardKernels } from '@tensorweave/kernels';
import { EagerExecutor } from '@tensorweave/runtime';
import { tensor } from '@tensorweave/tensor';
import * as tw from '@tensorweave/unified-api';
import { describe, expect, test } from 'vitest';
import {
  assertClose,
  buildImmediateExecutionContext,
  checkGradients,
  runEverywhere,
  runModel,
} from '../src/index.js';

const executor = new EagerExecutor();
const right = (type, inputs, attrs) => executor.execute(type, inputs, attrs);
const running = (wrong, instead) => (type, inputs, attrs) =>
  right(type === wrong ? instead : type, inputs, attrs);

class Mine extends tw.ExecutionContext {
  isTracing = false;
  constructor(compute) {
    super();
    this.compute = compute;
  }
  execute(...op) {
    return this.compute(...op);
  }
  constant(value) {
    return value;
  }
}

const KINDS = {
  'an ExecutionContext': (compute) => new Mine(compute),
  'an ImmediateContext with its own execute': (compute) =>
    new (class extends tw.ImmediateContext {
      execute(...op) {
        return compute(...op);
      }
    })(),
  'an ExecutionContext with an async execute': (compute) =>
    new (class extends Mine {
      async execute(...op) {
        await new Promise(setImmediate);
        return compute(...op);
      }
    })(),
  'an object that gives promises': (compute) => ({ execute: (...op) => Promise.resolve(compute(...op)) }),
};

const model = (ctx, [x]) => [null, tw.mul(ctx.execute('Square', [x])[0], 3)];
const mismatch = (message) => ({ name: 'MismatchError', message: expect.stringContaining(message) });
const refusal = (message) =>
  expect.objectContaining({ code: 'INVALID_ARGUMENT', message: expect.stringContaining(message) });

describe.each(Object.keys(KINDS))('on %s', (kind) => {
  describe.each([false, true])('with useFunction %s', (useFunction) => {
    const modes = (compute) => [{ name: 'mine', context: () => KINDS[kind](compute), useFunction }];

    test('runModel gives it the ops of the model, and no others', async () => {
      const seen = [];
      const ctx = KINDS[kind]((...op) => seen.push(op[0]) && running('Square', 'Neg')(...op));
      const [none, y] = await runModel(model, ctx, [2], { useFunction });
      expect([none, y.item(), seen]).toEqual([null, -6, ['Square', 'Mul']]);
    });

    test('runEverywhere passes a right one, and fails a wrong one, even with nothing expected', async () => {
      expect((await runEverywhere(model, [2], { modes: modes(right) }))[1].item()).toBe(12);
      const wrong = modes(running('Square', 'Neg'));
      await expect(runEverywhere(model, [2], { modes: wrong, expected: [null, 12] })).rejects.toMatchObject(
        mismatch('mine: output 1: element [] is -6, expected 12'),
      );
      await expect(runEverywhere(model, [2], { modes: wrong })).rejects.toMatchObject(
        mismatch('mine, compared with eager on reference: output 1'),
      );
    });

    test('checkGradients passes a right one, and fails one that is wrong either way', async () => {
      await checkGradients(model, [[2, -1]], { modes: modes(right) });
      const sine = (_, [x]) => [tw.sin(x)];
      await expect(checkGradients(sine, [1], { modes: modes(running('Cos', 'Exp')) })).rejects.toMatchObject(
        mismatch('mine: the gradient of input 0'),
      );
      await expect(checkGradients(sine, [1], { modes: modes(running('Sin', 'Exp')) })).rejects.toMatchObject(
        mismatch('mine, compared with eager on reference: output 0'),
      );
    });

    test('an error keeps its message, and gains the name of the mode', async () => {
      const failing = modes(() => expect.fail('out of order'));
      await expect(runEverywhere(model, [2], { modes: failing })).rejects.toThrow(/^mine: .*out of order/);
    });
  });
});

describe('a context of your own', () => {
  test('runs the calls, branches, loops and variables of a function op by op', () => {
    const v = new tw.Variable(1);
    const double = tw.function((x) => tw.add(x, x));
    const collatz = (_, [start]) => {
      const [, steps] = tw.whileLoop(
        (n) => tw.greater(n, 1),
        (n, count) => [
          tw.cond(
            tw.equal(tw.mod(n, 2), 0),
            () => tw.div(n, 2),
            () => tw.add(tw.add(double(n), n), 1),
          ),
          tw.add(count, 1),
        ],
        [start, 0],
      );
      v.assignAdd(steps);
      return [steps];
    };
    const seen = new Set();
    const ctx = new Mine((...op) => seen.add(op[0]) && right(...op));
    expect(runModel(collatz, ctx, [6], { useFunction: true })[0].item()).toBe(8);
    expect(v.read().item()).toBe(9);
    expect([...seen].filter((type) => /Call|If|While|Const|Identity|Placeholder/.test(type))).toEqual([]);
  });

  test('is given the whole function, if it has a runFunction', async () => {
    const runFunction = async (fn, inputs) => [tensor([fn.inputs.length, inputs[0].item()])];
    const ctx = { execute: () => expect.fail(), runFunction };
    expect((await runModel(model, ctx, [2], { useFunction: true }))[1].array()).toEqual([1, 2]);
    await expect(
      runModel(model, { ...ctx, runFunction: async () => [] }, [2], { useFunction: true }),
    ).rejects.toThrow("function's 1 outputs");
  });

  test('keeps a custom gradient inside a traced function', async () => {
    const wrong = tw.function(customGradient((x) => ({ value: tw.square(x), gradient: (dy) => dy })));
    const modes = [{ name: 'mine', context: () => new Mine((type, ...rest) => right(type, ...rest)) }];
    await expect(checkGradients((_, [x]) => [wrong(x)], [3], { modes })).rejects.toMatchObject(
      mismatch('is 1.1'),
    );
  });

  test('may be made asynchronously, and have ops that the reference lacks', async () => {
    const context = async () => new Mine((_, inputs) => right('Neg', inputs));
    const [y] = await runEverywhere((ctx, xs) => ctx.execute('Flip', xs), [2], {
      modes: [{ name: 'mine', context }],
    });
    expect(y.item()).toBe(-2);
  });

  test('that gives promises without saying so runs functions, and is told why not eager ops', async () => {
    const ctx = new Mine(async (...op) => right(...op));
    const square = (_, [x]) => [tw.square(x)];
    expect((await runModel(square, ctx, [3], { useFunction: true }))[0].item()).toBe(9);
    expect(() => runModel(square, ctx, [3])).toThrow(refusal('the context gave a promise'));
  });
});

test.each([
  [
    'runModel has no option "use_function"',
    () => runModel(model, new Mine(right), [1], { use_function: true }),
  ],
  ['runModel takes an object', () => runModel(model, new Mine(right), [1], true)],
  [
    'runEverywhere has no option "context"',
    () => runEverywhere(model, [1], { context: () => new Mine(right) }),
  ],
  ['a mode has no option "ctx"', () => runEverywhere(model, [1], { modes: [{ name: 'a', ctx: 1 }] })],
  ['checkGradients has no option "tol"', () => checkGradients(model, [1], { tol: 1 })],
  ['a comparison has no option "eps"', () => assertClose(tensor(1), 1, { eps: 1 })],
  ['has no option "kernel"', () => buildImmediateExecutionContext({ kernel: standardKernels })],
])('refuses: %s', (message, call) => {
  expect(call).toThrow(refusal(message));
});

test.each([
  ['has no option "backend"', { context: () => new Mine(right), backend: 'wasm' }],
  ['must be a function', { context: new Mine(right) }],
  ['expected an execution context', { context: () => undefined }],
])('refuses a mode with a context: %s', async (message, mode) => {
  await expect(runEverywhere(model, [1], { modes: [{ name: 'a', ...mode }] })).rejects.toThrow(
    refusal(message),
  );
});
