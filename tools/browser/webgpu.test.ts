import { beforeAll, describe, expect, test } from 'vitest';
import { DIGITS_MODEL, IMAGES, PREDICTIONS } from '../install/digits.js';
import { emptyProject, INSTALL_TIMEOUT } from '../install/project.js';
import { bundleApp } from './bundlers.js';
import { SOFTWARE_WEBGPU, useChromium } from './chromium.js';
import { readSite, type Site, serve } from './server.js';

const open = useChromium(SOFTWARE_WEBGPU);

describe.each(['Vite', 'webpack', 'esbuild'])('bundled by %s', (bundler) => {
  const project = emptyProject();
  let site: Site;
  beforeAll(async () => {
    site = { ...(await bundleApp('webgpu-app', bundler, project)), ...readSite(DIGITS_MODEL, 'digits/') };
  }, INSTALL_TIMEOUT);

  test('a model runs on the GPU, and the bundle has no Dawn', async () => {
    const { page, errors, warnings } = await open(await serve(site));
    const outcome = await page.evaluate((pixels) => globalThis.classify(pixels), IMAGES);
    expect(outcome).toEqual({ digits: PREDICTIONS, backends: ['webgpu'] });
    expect([...errors, ...warnings].filter((error) => !/status of 404/.test(error))).toEqual([]);
    expect(Object.values(site).join()).not.toContain('dawn.node');
  });

  test('a browser with no WebGPU is told so', async () => {
    const { page } = await open(await serve(site));
    const message = await page.evaluate(() => {
      delete Navigator.prototype.gpu;
      return globalThis.classify([]).catch(({ code, message }) => `${code} ${message}`);
    });
    expect(message).toMatch(/^UNAVAILABLE .* no navigator\.gpu/);
  });
});
