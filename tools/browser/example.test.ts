// examples/browser, as its own command serves it, and again in a page that is cross-origin isolated.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { root } from '../build/workspace.js';
import { DIGITS_MODEL } from '../install/digits.js';
import { scratchFolder } from '../install/project.js';
import { SOFTWARE_WEBGPU, screenshot, useChromium } from './chromium.js';
import { ISOLATED, readSite, serve } from './server.js';

const example = join(root, 'examples/browser');
const open = useChromium(SOFTWARE_WEBGPU);
const notes = scratchFolder();
for (const file of ['a.csv', 'b.csv']) writeFileSync(join(notes, file), '1,2');
const PATIENT = { timeout: 20_000 };

let server: ReturnType<typeof spawn>;
let address: string;
beforeAll(async () => {
  server = spawn(process.execPath, [join(example, 'serve.js'), '0'], { stdio: ['pipe', 'pipe', 'inherit'] });
  const [greeting] = await once(server.stdout, 'data');
  address = /http:\/\/127\.0\.0\.1:\S+/.exec(greeting)[0];
}, 60_000);
afterAll(() => void server.kill());

async function isolatedCopy(): Promise<string> {
  const site = { ...readSite(example, 'browser/'), ...readSite(DIGITS_MODEL, 'digits/model/') };
  for (const script of ['dist/main.js', 'dist/tensorweave-worker.js'])
    site[`browser/${script}`] = await (await fetch(address + script)).text();
  return `${await serve(site, ISOLATED)}browser/index.html`;
}

/** How each digit is drawn: strokes of x,y points, in hundredths of the pad. */
const DIGITS = [
  ['50,15 36,22 30,50 36,78 50,85 64,78 70,50 64,22 50,15'],
  ['50,15 50,85'],
  ['32,28 42,16 58,16 66,30 58,50 32,84 72,84'],
  ['32,20 52,14 66,26 60,42 46,48 62,54 70,70 56,85 32,80'],
  ['48,15 28,60 74,60', '62,35 60,88'],
  ['68,16 36,16 34,46 54,44 68,58 64,78 48,86 32,80'],
  ['58,14 42,30 33,60 38,80 52,86 67,76 64,58 48,54 35,64'],
  ['30,18 70,18 46,86', '40,52 72,52'],
  ['50,48 35,34 38,18 50,14 63,20 63,34 50,48 33,66 38,82 50,86 64,80 65,64 50,48'],
  ['66,30 56,15 40,16 32,32 42,47 58,45 66,30 68,60 60,82 38,85'],
];

async function draw(page: Page, strokes: string[], scale = 1): Promise<void> {
  const box = await page.locator('#pad').boundingBox();
  for (const stroke of strokes) {
    for (const [i, point] of stroke.split(' ').entries()) {
      const [x, y] = point.split(',').map((share) => (share * scale * box.width) / 100);
      await page.mouse.move(box.x + x, box.y + y);
      if (i === 0) await page.mouse.down();
    }
    await page.mouse.up();
  }
  await page.evaluate(() => new Promise(requestAnimationFrame));
  await page.locator('#status[aria-busy=false]').waitFor();
}

/** As the browser reports a folder that comes from the user's file manager. */
async function drop(page: Page, folder: string): Promise<void> {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await session.send('Input.dispatchDragEvent', { type, x: 400, y: 300, data });
}

describe.each([false, true])('isolated: %s', (isolated) => {
  async function visit(options?) {
    const watched = await open(isolated ? await isolatedCopy() : address, options);
    await watched.page.getByText('Ready.').waitFor();
    expect(await watched.page.evaluate(() => crossOriginIsolated)).toBe(isolated);
    return watched;
  }
  const expectSignature = (page: Page) =>
    expect
      .poll(() => page.locator('#signatures').innerText(), PATIENT)
      .toMatch(
        /serving_default\s+input\s+image\s+float32\s+\[\?,8,8,1\]\s+output\s+output_0\s+float32\s+\[\?,10\]/,
      );

  test('each digit that is drawn is recognized, large or small, and Clear starts again', async () => {
    const { page, errors } = await visit();
    let read = '';
    for (const [digit, strokes] of DIGITS.entries()) {
      await draw(page, strokes, digit % 2 ? 1 : 0.5);
      read += await page.locator('#prediction').innerText();
      await page.getByRole('button', { name: 'Clear' }).click();
      await page.getByText('Ready.').waitFor();
    }
    expect([read, await page.locator('#prediction').innerText()]).toEqual(['0123456789', '?']);
    expect(errors).toEqual([]);
  });

  test('a worker and the GPU recognize a digit too, and each place shows its time', async () => {
    const { page, errors } = await visit();
    await draw(page, DIGITS[1]);
    for (const name of ['A worker', 'The GPU']) {
      await page.locator('#prediction').evaluate((output) => output.replaceChildren());
      await page.getByRole('radio', { name }).check();
      await page.locator('#status[aria-busy=false]').waitFor({ timeout: 0 });
      expect(await page.locator('#prediction').innerText()).toBe('1');
    }
    expect(await page.locator('#places output').allInnerTexts()).toEqual(
      Array(3).fill(expect.stringMatching(/^\d+\.\d ms$/)),
    );
    expect([page.workers().length > 0, errors]).toEqual([true, []]);
    if (!isolated) await screenshot(page, 'example-places');
  });

  test('with no GPU it says so, and the other places still work', async () => {
    const { page } = await visit();
    await page.evaluate(() => delete Navigator.prototype.gpu);
    await page.getByRole('radio', { name: 'The GPU' }).check();
    await page.locator('#status').getByText('WebGPU').waitFor();
    await page.getByRole('radio', { name: 'The main thread' }).check();
    await draw(page, DIGITS[7]);
    expect(await page.locator('#prediction, #time-gpu').allInnerTexts()).toEqual(['7', 'failed']);
  });

  test('a dropped folder shows its signatures, and nothing is sent anywhere', async () => {
    const phone = { colorScheme: 'dark', viewport: { width: 420, height: 800 } };
    const { page, requests } = await visit(isolated ? phone : undefined);
    const before = requests.length;
    await drop(page, DIGITS_MODEL);
    await expectSignature(page);
    await draw(page, DIGITS[3]);
    expect(requests.slice(before)).toEqual([]);
    await screenshot(page, isolated ? 'example-phone' : 'example');
  });

  test('a picked folder does too, and one with no model says so', async () => {
    const { page } = await visit();
    await page.locator('#picker').setInputFiles(DIGITS_MODEL);
    await expectSignature(page);
    await drop(page, notes);
    expect(await page.locator('#signatures .problem').innerText()).toContain('saved_model.pb');
  });
});
