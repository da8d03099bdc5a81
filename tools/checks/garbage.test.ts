// What a synchronous loop drops is freed, though V8 alone would be slow to notice it. Each runs in a new process.
import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';

const built = (name) => new URL(`../../packages/${name}/dist/index.js`, import.meta.url);
const numberPrintedBy = (program, ...flags) =>
  Number(execFileSync(process.execPath, [...flags, '--input-type=module', '-e', program]));

test.each([
  ['made from an array', 'tensor(image)'],
  ['read', 'kept.data()'],
  ['made from bytes', "tensorFromBytes(new Uint8Array(image.buffer), { dtype: 'int32' })"],
])('the arrays of tensors that are %s and dropped do not pile up', (_, expression) => {
  const program = `
    import { tensor, tensorFromBytes } from '${built('tensor')}';
    const image = new Float32Array(100_000);
    const kept = tensor(image);
    const before = process.resourceUsage().maxRSS;
    for (let i = 0; i < 600; i++) ${expression};
    console.log((process.resourceUsage().maxRSS - before) / 1024);`;
  // They take 240 MB. Left to itself, V8 13 lets 70 MB gather, and earlier versions about 35.
  expect(numberPrintedBy(program)).toBeLessThan(55);
});

test('the shared memories of dropped sessions do not pile up', () => {
  const program = `
    import * as tw from '${built('tensorweave')}';
    for (let i = 0; i < 200; i++) {
      const graph = new tw.Graph();
      const weights = new tw.Tensor('float32', [1024, 1024], new Float32Array(2 ** 20).fill(1));
      const [x] = graph.createOp('Placeholder', [], { name: 'x', attrs: { dtype: 'float32' } }).outputs;
      const [w] = graph.createOp('Const', [], { attrs: { dtype: 'float32', value: weights } }).outputs;
      const { outputs } = graph.createOp('MatMul', [x, w]);
      new tw.Session(graph, { threads: 2 }).run(outputs, { feeds: { x: tw.ones([1, 1024]) } });
    }
    console.log(process.resourceUsage().maxRSS / 1024);`;
  // They take 800 MB. With a large young generation, nothing else here asks for a full collection.
  expect(numberPrintedBy(program, '--min-semi-space-size=16')).toBeLessThan(500);
});
