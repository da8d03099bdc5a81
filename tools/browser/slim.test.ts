import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { answers, fixture } from '../../packages/tflite/test/support.js';
import { DIGITS_MODEL, IMAGES, PREDICTIONS } from '../install/digits.js';
import { emptyProject, INSTALL_TIMEOUT } from '../install/project.js';
import { bundleApp } from './bundlers.js';
import { useChromium } from './chromium.js';
import { readSite, type Site, serve } from './server.js';

const open = useChromium();

describe.each(['Vite', 'webpack'])('bundled by %s', (bundler) => {
  const project = emptyProject();
  let site: Site;
  beforeAll(async () => {
    site = await bundleApp('slim-app', bundler, project);
  }, INSTALL_TIMEOUT);

  const HEADERS = { 'Content-Security-Policy': "script-src 'self' 'wasm-unsafe-eval'" };
  const visit = async (files) =>
    open(await serve({ ...files, ...readSite(DIGITS_MODEL, 'digits/') }, HEADERS));
  const classify = (page) =>
    page.evaluate((pixels) => globalThis.classify(pixels).catch(({ code }) => code), IMAGES);
  /** Each text is in only the code of one part. */
  const [CONVOLUTION, ENGINE, THREADS, REGEX, CHOLESKY] = [
    'filter_sizes',
    'wasm-unsafe-eval',
    'Atomics.notify',
    'RE2JS',
    'Cholesky:',
  ];

  test('a SavedModel runs, and only what it needs is fetched, once it is loaded', async () => {
    const { page, errors, warnings, requests } = await visit(site);
    const fetched = () => {
      const code = requests.map((url) => String(site[new URL(url).pathname.slice(1)] ?? '')).join();
      return [CONVOLUTION, ENGINE, THREADS, REGEX, CHOLESKY].filter((text) => code.includes(text));
    };
    expect([REGEX, CHOLESKY].filter((text) => Object.values(site).join().includes(text))).toHaveLength(2);
    expect(fetched()).toEqual([]);
    expect(await classify(page)).toBe(PREDICTIONS);
    expect(fetched()).toEqual([CONVOLUTION, ENGINE]);
    expect([...errors, ...warnings].filter((error) => !/status of 404/.test(error))).toEqual([]);
  });

  test("the manual's cache serves a second load with no request", async () => {
    const manual = readFileSync(new URL('../../docs/browser.md', import.meta.url), 'utf8');
    const [, recipe] = /## Caching a model[\s\S]*?```ts\n([\s\S]*?)```/.exec(manual);
    const { page, requests } = await visit({ ...site, ...readSite(DIGITS_MODEL, 'models/digits/') });
    const load = () => page.evaluate(`(async () => { ${recipe}; return model.variables.length; })()`);
    const count = () => requests.filter((url) => url.includes('/models/')).length;
    expect(await load()).toBe(6);
    const first = count();
    expect(await load()).toBe(6);
    expect([first > 2, count()]).toEqual([true, first]);
  });

  test('a TFLite file runs, and only it fetches its reader', async () => {
    const { page, requests } = await visit({ ...site, 'detector.tflite': fixture('detectors') });
    const hasReader = () =>
      requests.some((url) => String(site[new URL(url).pathname.slice(1)]).includes('DEPTHWISE_CONV_2D'));
    await classify(page);
    expect(hasReader()).toBe(false);
    const [{ inputs, outputs }] = answers.detectors;
    const scores = await page.evaluate(async (given) => {
      const model = await globalThis.loadModel('/detector.tflite');
      const feeds = Object.entries(given).map(([name, { values, ...type }]) => [
        name,
        globalThis.tensor(values, type),
      ]);
      return [...model.signatures.serving_default(Object.fromEntries(feeds))['fast:2'].data()];
    }, inputs);
    expect([scores, hasReader()]).toEqual([outputs['fast:2'].values.map(Math.fround), true]);
  });

  test('a family that cannot be fetched is UNAVAILABLE', async () => {
    const others = Object.entries(site).filter(([, code]) => !String(code).includes(CONVOLUTION));
    expect(await classify((await visit(Object.fromEntries(others))).page)).toBe('UNAVAILABLE');
  });
});
