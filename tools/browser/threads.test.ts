// The wasm backend's threads in real Chromium, from a minified bundle.
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { useChromium } from './chromium.js';
import { ISOLATED, serve } from './server.js';

const open = useChromium();

/** Multiplies on two threads until a worker has helped or there is a warning, and reports what it saw. */
const PROGRAM = `
  import { isWasmAvailable, WasmEngine } from '../../packages/wasm/src/index.js';
  import { SLOTS } from '../../packages/wasm/src/threads/protocol.js';
  import { dense, run, sampleInputs, weights } from '../../packages/wasm/test/sketch.js';

  async function multiply() {
    if (!isWasmAvailable()) return { isAvailable: false };
    const seen = { isRight: true, wasHelped: false, warning: null };
    const { notify } = Atomics;
    let control;
    Atomics.notify = (array, slot) => notify((control = array), slot);
    console.warn = (message) => (seen.warning = message);
    const region = dense(512, weights(256, 256));
    const [expected] = run(region);
    const compiled = new WasmEngine({ threads: 2 }).compile(region);
    while (!seen.wasHelped && !seen.warning) {
      seen.isRight &&= compiled.run(sampleInputs(region))[0].values.every((value, i) => value === expected.values[i]);
      seen.wasHelped = control?.[SLOTS.done] > 0;
      await new Promise((resolve) => setTimeout(resolve));
    }
    return seen;
  }
  globalThis.report = multiply();
  if (!globalThis.document) globalThis.report.then((seen) => postMessage(seen));`;

const [{ text: bundle }] = buildSync({
  stdin: { contents: PROGRAM, resolveDir: fileURLToPath(new URL('.', import.meta.url)) },
  tsconfig: fileURLToPath(new URL('../../tsconfig.json', import.meta.url)),
  bundle: true,
  minify: true,
  write: false,
}).outputFiles;

async function report(
  script: 'program.js' | 'in-worker.js',
  headers: Record<string, string>,
): Promise<unknown> {
  const site = {
    'index.html': `<script src="${script}"></script>`,
    'program.js': bundle,
    'in-worker.js': `report = new Promise((resolve) => (new Worker('program.js').onmessage = ({ data }) => resolve(data)));`,
  };
  const { page } = await open(await serve(site, headers));
  return page.evaluate(() => globalThis.report);
}

const policy = (workers: string) => ({
  ...ISOLATED,
  'Content-Security-Policy': `script-src 'self' 'wasm-unsafe-eval'; worker-src ${workers}`,
});

test('threads work in a worker of an isolated page, under a strict policy', async () => {
  expect(await report('in-worker.js', policy("'self' blob:"))).toEqual({
    isRight: true,
    wasHelped: true,
    warning: null,
  });
});

test.each([
  ['on the main thread', 'program.js', ISOLATED, 'call from a worker'],
  ['without isolation', 'in-worker.js', {}, 'cross-origin isolated'],
  ['where blob workers are forbidden', 'in-worker.js', policy("'self'"), 'worker-src blob:'],
] as const)('%s, one thread does the work and a warning says why', async (_, script, headers, reason) => {
  expect(await report(script, headers)).toEqual({
    isRight: true,
    wasHelped: false,
    warning: expect.stringContaining(reason),
  });
});

test('WebAssembly is reported missing where the policy forbids compiling it', async () => {
  expect(await report('program.js', { 'Content-Security-Policy': "script-src 'self'" })).toEqual({
    isAvailable: false,
  });
});
