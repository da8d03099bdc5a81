import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { SLOTS } from '../../packages/wasm/src/threads/protocol.js';
import { root } from '../build/workspace.js';
import { DIGITS_MODEL, IMAGES, PREDICTIONS } from '../install/digits.js';
import { emptyProject, INSTALL_TIMEOUT } from '../install/project.js';
import { bundleApp } from './bundlers.js';
import { useChromium } from './chromium.js';
import { ISOLATED, readSite, type Site, serve } from './server.js';

const STRICT = "script-src 'self' 'wasm-unsafe-eval'";
const MODELS = {
  ...readSite(DIGITS_MODEL, 'digits/'),
  ...readSite(join(root, 'packages/model-io/test/fixtures'), 'fixtures/'),
};

const open = useChromium();

describe.each(['Vite', 'esbuild', 'webpack'])('bundled by %s', (bundler) => {
  const project = emptyProject();
  let site: Site;
  beforeAll(async () => {
    site = await bundleApp('app', bundler, project);
  }, INSTALL_TIMEOUT);

  async function visit({ policy = STRICT, isolated = false, place }) {
    const headers = { 'Content-Security-Policy': policy, ...(isolated && ISOLATED) };
    const { page, errors, warnings } = await open(await serve({ ...site, ...MODELS }, headers));
    const tour = (...args) =>
      page.evaluate(([where, ...rest]) => globalThis[`in${where}`](...rest), [place, ...args]);
    return { tour, errors, warnings };
  }

  test('it needs no side files', () => {
    expect(Object.keys(site).filter((file) => !/\.js(\.LICENSE\.txt)?$/.test(file))).toEqual(['index.html']);
  });

  test('it has nothing of the pool, which it does not import', () => {
    expect(Object.keys(site).filter((file) => String(site[file]).includes('serveWorkerPool'))).toEqual([]);
  });

  describe.each([
    { place: 'Page', isolated: false },
    { place: 'Page', isolated: true },
    { place: 'Worker', isolated: false },
    { place: 'Worker', isolated: true },
  ])('under the strict policy, in a $place, isolated: $isolated', ({ place, isolated }) => {
    test('a SavedModel runs on WebAssembly, and everything else but files works', async () => {
      const { tour, errors } = await visit({ place, isolated });
      expect(await tour('digits', IMAGES)).toEqual({ predictions: PREDICTIONS, usedWasm: true, isolated });
      expect(await tour('features')).toEqual({
        eager: [[11]],
        loop: 5,
        trained: 30,
        textGraph: true,
        checkpoint: true,
        npz: '1152921504606846977',
        regex: ['<té> 2024', '<><>'],
        imageChannels: [3, 3, 3, 3],
        unused: expect.stringContaining('never used'),
        files: 'UNIMPLEMENTED',
      });
      // A model is found by asking for each file that it might be, and the browser logs the misses.
      expect(errors.filter((error) => !/status of 404|worker from 'blob:/.test(error))).toEqual([]);
    });
  });

  test.each(['Page', 'Worker'])('a %s reads the pixels of what it can draw', async (place) => {
    const { tour } = await visit({ place });
    const inPage = (result) => (place === 'Page' ? [result] : []);
    expect(await tour('pixels')).toEqual({
      drawn: [true, true, true, true],
      early: inPage('INVALID_ARGUMENT'),
      images: inPage(true),
    });
  });

  const WITH_BLOBS = `${STRICT}; worker-src 'self' blob:`;

  test('an isolated worker runs on several threads, with the same results', async () => {
    const { tour } = await visit({ place: 'Worker', isolated: true, policy: WITH_BLOBS });
    expect(await tour('threads', SLOTS.done)).toEqual({ same: true, helped: true, warnings: [] });
  });

  test.each([
    { reason: 'cross-origin isolated', place: 'Worker', isolated: false, policy: WITH_BLOBS },
    { reason: 'call from a worker', place: 'Page', isolated: true, policy: WITH_BLOBS },
    { reason: 'worker-src blob:', place: 'Worker', isolated: true, policy: STRICT },
  ])('elsewhere it runs on one thread, and gives the reason $reason', async ({ reason, ...where }) => {
    const { tour } = await visit(where);
    const warnings = [expect.stringContaining(reason)];
    expect(await tour('threads', SLOTS.done)).toEqual({ same: true, helped: false, warnings });
  });

  test.each(['Page', 'Worker'])(
    'where WebAssembly is forbidden, a %s uses the reference backend and says why',
    async (place) => {
      const { tour, warnings } = await visit({ place, policy: "script-src 'self'" });
      expect(await tour('digits', IMAGES)).toMatchObject({ predictions: PREDICTIONS, usedWasm: false });
      expect(warnings).toEqual([expect.stringContaining('wasm-unsafe-eval')]);
    },
  );
});
