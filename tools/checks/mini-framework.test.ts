// The mini framework is made of the building blocks alone, and its README gives its true size.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../build/workspace.js';
import { bundle } from '../size/measure.js';

const folder = join(root, 'examples/mini-framework');
const stdin = { contents: "export * from './mini.js'", resolveDir: folder };
const { code, kilobytes, lazyKilobytes, packages } = await bundle({
  names: '*',
  from: '',
  options: { stdin },
});

test('it bundles the blocks, and the two packages that they stand on', () => {
  expect(packages.join(' ')).toBe(
    'graph-core handle-data op-defs shape-registry should-use tensor trace-type',
  );
  expect(lazyKilobytes).toBe(0);
});

test("it bundles none of TensorFlow's signatures, shape functions or kernels, and no protobuf", async () => {
  const marks = ['Cholesky', 'Conv2D', 'MatMul', 'transpose_a', 'invalid wire type'];
  const { code: full } = await bundle({ names: '{ Graph }', from: '@tensorweave/graph-core' });
  expect(marks.filter((mark) => full.includes(mark))).toEqual(marks);
  expect(marks.filter((mark) => code.includes(mark))).toEqual([]);
});

test('its README gives the size of its bundle, to within a kilobyte', () => {
  const claimed = Number(/\*\*(\d+) kB\*\*/.exec(readFileSync(join(folder, 'README.md'), 'utf8'))?.[1]);
  expect(Math.abs(kilobytes - claimed), `the bundle is ${kilobytes} kB`).toBeLessThan(1);
});
