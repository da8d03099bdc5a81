// Chromium allows a page about 125 WebAssembly memories, and each large model asks for one.
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { useChromium } from './chromium.js';
import { serve } from './server.js';

const open = useChromium();

const MODELS = 160;

/** Keeps that many engines alive, each with 2 MiB of weights. */
const PROGRAM = `
  import { tensor } from '@tensorweave/tensor';
  import { WasmEngine } from '../../packages/wasm/src/index.js';
  import { constant, dense } from '../../packages/wasm/test/sketch.js';

  const x = tensor(new Float32Array(512).fill(1), { shape: [1, 512] });
  const regions = Array.from({ length: ${MODELS} }, (_, i) => {
    const weights = tensor(new Float32Array(512 * 1024).fill(i), { shape: [512, 1024] });
    return new WasmEngine().compile(dense(1, constant(weights)));
  });
  globalThis.runAll = () => regions.map((region) => region.run([x])[0].values[0] / 512);`;

test('models beyond the limit share a memory, with one warning', async () => {
  const [{ text }] = buildSync({
    stdin: { contents: PROGRAM, resolveDir: fileURLToPath(new URL('.', import.meta.url)) },
    tsconfig: fileURLToPath(new URL('../../tsconfig.json', import.meta.url)),
    bundle: true,
    write: false,
  }).outputFiles;
  const { page, warnings } = await open(
    await serve({ 'index.html': '<script src="program.js"></script>', 'program.js': text }),
  );
  const expected = Array.from({ length: MODELS }, (_, i) => i);
  expect(await page.evaluate(() => [globalThis.runAll(), globalThis.runAll()])).toEqual([expected, expected]);
  expect(warnings).toEqual([expect.stringContaining('share one')]);
});
