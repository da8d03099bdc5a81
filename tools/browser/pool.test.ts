// WorkerPool in real Chromium, with each bundler, under a policy that allows neither eval nor blob: workers.
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { root } from '../build/workspace.js';
import { DIGITS_MODEL, IMAGES, PREDICTIONS } from '../install/digits.js';
import { emptyProject, INSTALL_TIMEOUT } from '../install/project.js';
import { bundleApp } from './bundlers.js';
import { useChromium } from './chromium.js';
import { ISOLATED, readSite, type Site, serve } from './server.js';

const POLICY = { 'Content-Security-Policy': "script-src 'self' 'wasm-unsafe-eval'" };
const MODELS = {
  ...readSite(DIGITS_MODEL, 'digits/'),
  ...readSite(join(root, 'packages/model-io/test/fixtures'), 'fixtures/'),
};
const isWorkerScript = ([, code]) => String(code).includes('belongs in the script of a worker');

const open = useChromium();

describe.each(['Vite', 'esbuild', 'webpack'])('bundled by %s', (bundler) => {
  const project = emptyProject();
  let site: Site;
  beforeAll(async () => {
    site = await bundleApp('pool-app', bundler, project);
  }, INSTALL_TIMEOUT);

  async function visit(files, isolated = false) {
    const { page, errors, warnings } = await open(
      await serve({ ...files, ...MODELS }, { ...POLICY, ...(isolated && ISOLATED) }),
    );
    const inPool = (...args) => page.evaluate((all) => globalThis.inPool(...all), args);
    return {
      inPool,
      complaints: () => [...errors, ...warnings].filter((text) => !/status of 404/.test(text)),
    };
  }

  test("models load from the page's URLs and from a Blob, and run on two workers", async () => {
    const { inPool, complaints } = await visit(site);
    expect(await inPool('digits', 2, IMAGES)).toEqual({
      predictions: PREDICTIONS,
      hasProgress: true,
      fromBlob: [1, 2],
      refused: 'INVALID_ARGUMENT',
    });
    expect(complaints()).toEqual([]);
  });

  test('a missing script gives an error that says what to do', async () => {
    const { inPool } = await visit(
      Object.fromEntries(Object.entries(site).filter((file) => !isWorkerScript(file))),
    );
    await expect(inPool('digits', 1, IMAGES)).rejects.toThrow(/could not start.*tensorweave-worker\.js/s);
  });

  if (bundler !== 'esbuild') return;

  test.each([
    { how: 'signal', isolated: true, ended: 'CANCELLED', counted: 1 },
    { how: 'timeout', isolated: false, ended: 'DEADLINE_EXCEEDED', counted: 1 },
    // With no shared memory, only ending the worker stops the call.
    { how: 'signal', isolated: false, ended: 'CANCELLED', counted: 'ABORTED' },
  ])(
    'after a $how, isolated: $isolated, a model with state gives $counted',
    async ({ how, isolated, ...expected }) => {
      const { inPool } = await visit(site, isolated);
      expect(await inPool('giveUp', 1, how)).toEqual({ ...expected, later: [1, 3] });
    },
  );
});
