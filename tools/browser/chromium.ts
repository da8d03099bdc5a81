// Real Chromium for the tests of a file. The CHROMIUM variable names the program; `.ci/install-tools` sets it.
import { mkdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { afterAll, beforeAll, onTestFinished } from 'vitest';

/** Keeps the browser from calling anything but the pages that it is sent to. */
const QUIET = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-gpu',
  '--disable-quic',
  '--disable-sync',
  '--no-first-run',
];

/** Gives pages a WebGPU adapter on any machine, on Chromium's software driver. */
export const SOFTWARE_WEBGPU = ['--enable-unsafe-webgpu', '--use-webgpu-adapter=swiftshader'];

export interface WatchedPage {
  readonly page: Page;
  /** Uncaught exceptions and console errors, which include what a content security policy refused. */
  readonly errors: string[];
  readonly warnings: string[];
  /** The address of every request that the page made. */
  readonly requests: string[];
}

/** Starts one browser for the calling file. The result opens a page, which closes when its test ends. */
export function useChromium(
  flags: readonly string[] = [],
): (url: string, options?: BrowserContextOptions) => Promise<WatchedPage> {
  let browser: Browser | undefined;
  beforeAll(async () => {
    const executablePath = process.env.CHROMIUM;
    if (!executablePath) throw new Error('Set CHROMIUM to the browser, or run `source .ci/install-tools`.');
    browser = await chromium.launch({ executablePath, args: [...QUIET, ...flags] });
  }, 60_000);
  afterAll(() => browser?.close(), 60_000);

  return async (url, options) => {
    const page = await (browser as Browser).newPage(options);
    onTestFinished(() => page.close());
    const watched: WatchedPage = { page, errors: [], warnings: [], requests: [] };
    page.on('pageerror', (error) => watched.errors.push(String(error)));
    page.on('request', (request) => watched.requests.push(request.url()));
    page.on('console', (message) => {
      if (message.type() === 'error') watched.errors.push(message.text());
      if (message.type() === 'warning') watched.warnings.push(message.text());
    });
    await page.goto(url);
    return watched;
  };
}

/** Saves a picture of the page as artifacts/screenshots/NAME.png, for a person to look at. */
export async function screenshot(page: Page, name: string): Promise<void> {
  const folder = fileURLToPath(new URL('../../artifacts/screenshots', import.meta.url));
  mkdirSync(folder, { recursive: true });
  await page.screenshot({ path: `${folder}/${name}.png`, fullPage: true });
}
