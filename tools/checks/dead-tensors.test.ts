// A loop that feeds a model makes little garbage but its tensors, and V8 alone would let 32 MB of those gather.
import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';

const built = new URL('../../packages/tensor/dist/index.js', import.meta.url);

test.each([
  ['made from an array', 'tensor(image)'],
  ['read', 'kept.data()'],
  ['made from bytes', "tensorFromBytes(new Uint8Array(image.buffer), { dtype: 'int32' })"],
])('the arrays of tensors that are %s and dropped do not pile up', (_, expression) => {
  const program = `
    import { tensor, tensorFromBytes } from '${built}';
    const image = new Float32Array(100_000);
    const kept = tensor(image);
    let peak = 0;
    for (let i = 0; i < 300; i++) {
      ${expression};
      peak = Math.max(peak, process.memoryUsage().arrayBuffers);
    }
    console.log(peak / 2 ** 20);`;
  const flags = ['--max-semi-space-size=4', '--no-concurrent-array-buffer-sweeping', '--input-type=module'];
  expect(Number(execFileSync(process.execPath, [...flags, '-e', program]))).toBeLessThan(12);
});
