// should-use and trace-type stay small, and run where there is nothing of Node's.
import { fileURLToPath } from 'node:url';
import { runInNewContext } from 'node:vm';
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { describe, expect, test } from 'vitest';

describe.each([
  {
    name: 'should-use',
    maxBytes: 6000,
    program:
      'try { lib.checkUsage(() => void lib.addShouldUseWarning({})); } catch (error) { error.message; }',
    output: 'Object was never used',
  },
  {
    name: 'trace-type',
    maxBytes: 12_000,
    program: 'lib.specialize((x) => () => String(lib.fromObject(x)))({ a: [1], f: Math.max })',
    output: '{a: [1], f: <function max #1>}',
  },
])('the minified browser bundle of $name', ({ name, maxBytes, program, output }) => {
  const [bundle] = buildSync({
    entryPoints: [fileURLToPath(new URL(`../../packages/${name}/src/index.ts`, import.meta.url))],
    bundle: true,
    minify: true,
    platform: 'browser',
    target: 'es2022',
    globalName: 'lib',
    write: false,
  }).outputFiles;

  test(`is under ${maxBytes} bytes gzipped`, () => {
    expect(gzipSync(bundle.contents).length).toBeLessThan(maxBytes);
  });

  test("runs with only the language's own globals", () => {
    expect(runInNewContext(`${bundle.text};${program}`, { console })).toContain(output);
  });
});
