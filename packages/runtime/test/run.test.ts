import { readdirSync, readFileSync } from 'node:fs';
import { standardKernels } from '@tensorweave/kernels';
import { tensor } from '@tensorweave/tensor';
import { expect, test } from 'vitest';
import { EagerExecutor, profile, Session } from '../src/index.js';
import { builder, withCode } from './build.js';

/** Runs Abs with a kernel of the user's. */
function runAbs(kernel, options?) {
  const { graph, op, input } = builder();
  const y = op('Abs', [input('x')]);
  const kernels = standardKernels.extend().register('Abs', kernel, { replace: true });
  return new Session(graph, { kernels }).run([y], { feeds: { x: 1 }, ...options });
}

function negate() {
  const { graph, op, input } = builder();
  return new Session(graph).run([op('Neg', [input('x')])], { feeds: { x: 1 } });
}

test("a run that a user's kernel starts has the time limit of the run around it, and later runs have none", () => {
  const endless = () => {
    for (;;) negate();
  };
  expect(() => runAbs(endless, { timeoutMs: 20 })).toThrow(withCode('DEADLINE_EXCEEDED', '20 ms'));
  expect(negate()[0].item()).toBe(-1);
});

test('a profile sees the runs that a kernel starts, and none after it has ended', () => {
  const executor = new EagerExecutor();
  const { ops } = profile(() => runAbs((inputs) => executor.execute('Neg', inputs)));
  executor.execute('Neg', [tensor(1)]);
  expect(Object.fromEntries(ops.map(({ op, calls }) => [op, calls]))).toEqual({ Abs: 1, Neg: 1 });
});

test('only one file imports code of a back end or of the compiler', () => {
  const source = new URL('../src/', import.meta.url);
  const importsCode = (file) =>
    /^(import|export) (?!type )[^;]*'@tensorweave\/(wasm|compiler)'/m.test(
      readFileSync(new URL(file, source), 'utf8'),
    );
  const files = readdirSync(source, { recursive: true }).filter((file) => file.endsWith('.ts'));
  expect(files.filter(importsCode)).toEqual(['standard.ts']);
});
