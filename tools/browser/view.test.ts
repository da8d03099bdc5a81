// The page that `tensorweave view` writes, in real Chromium. Look at the pictures in artifacts/screenshots.
import { pathToFileURL } from 'node:url';
import type { Locator, Page } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import {
  DIGITS,
  fixture,
  frozen,
  namedModel,
  node,
  placeholder,
  scratch,
  tensorweave,
} from '../../packages/cli/test/command.js';
import { screenshot, useChromium } from './chromium.js';

const open = useChromium();

/** Every page must raise no error, and request nothing but itself. */
async function view(model: string, colorScheme: 'light' | 'dark' = 'light'): Promise<Page> {
  const path = scratch('graph.html');
  expect((await tensorweave('view', model, '-o', path)).status).toBe(0);
  const url = pathToFileURL(path).href;
  const { page, errors, requests } = await open(url, { colorScheme, viewport: { width: 1000, height: 640 } });
  onTestFinished(() => expect({ errors, requests }).toEqual({ errors: [], requests: [url] }));
  return page;
}

const item = (page: Page, name: string): Locator =>
  page.locator('#scene').getByRole('button', { name, exact: true });
const shapes = (page: Page): Promise<string[]> => page.locator('.shape').allTextContents();
const details = (page: Page): Promise<string> => page.locator('#details').innerText();

async function search(page: Page, query: string): Promise<void> {
  await page.getByRole('searchbox').fill(query);
  await page.keyboard.press('Enter');
}

/** Whether the selected node is what is drawn at its own place in the window, at a size that can be read. */
function showsSelection(page: Page): Promise<boolean> {
  return page.locator('.selected').evaluate((selected) => {
    const { x, y, width, height } = selected.getBoundingClientRect();
    return height > 30 && selected.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });
}

test('it draws the layers of a model, with shapes on the edges', async () => {
  const page = await view(DIGITS);
  expect(await shapes(page)).toEqual(
    expect.arrayContaining(['?×8×8×1', '?×8×8×16', '?×4×4×32', '?×512', '?×10']),
  );
  await screenshot(page, 'view-digits');
});

test('it folds and unfolds scopes and functions', async () => {
  const page = await view(DIGITS);
  const relu = item(page, 'digits_1/conv1_1/Relu');
  expect(await relu.count()).toBe(0);
  await item(page, 'conv1_1').click();
  expect(await relu.count()).toBe(1);
  await item(page, 'conv1_1').getByText('conv1_1').last().click();
  expect(await relu.count()).toBe(0);

  await page.getByRole('button', { name: 'Fold all' }).click();
  expect(await page.locator('.item').count()).toBe(3);
  await item(page, 'StatefulPartitionedCall_1').press('Enter');
  expect(await item(page, 'image').count()).toBe(1);
});

test.each(['light', 'dark'] as const)(
  'search unfolds a node and gives its details, in the %s scheme',
  async (scheme) => {
    const page = await view(DIGITS, scheme);
    await search(page, 'conv2_1 conv2d');
    expect(await showsSelection(page)).toBe(true);
    expect(await details(page)).toMatch(/conv2_1\/convolution[\s\S]*3×3×16×32[\s\S]*\?×8×8×32[\s\S]*SAME/);
    const red = await page.evaluate(() =>
      Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)?.[0]),
    );
    expect(red > 128).toBe(scheme === 'light');
    await screenshot(page, `view-${scheme}`);

    await page
      .locator('#details')
      .getByRole('button', { name: /BiasAdd/ })
      .click();
    expect(await page.locator('.selected').getAttribute('aria-label')).toBe('digits_1/conv2_1/BiasAdd');
  },
);

test('search reaches weights, loop bodies and what no signature runs', async () => {
  const page = await view(fixture('loop'));
  for (const [query, op] of [
    ['tanh', 'Tanh'],
    ['varhandleop', 'VarHandleOp'],
    ['restorev2', 'RestoreV2'],
  ]) {
    await search(page, query);
    expect((await details(page)).split('\n')[0]).toBe(op);
    expect(await page.locator('.selected').count()).toBe(1);
  }
  expect(await page.locator('#views').inputValue()).toBe('Whole graph');
});

test('it pans and zooms', async () => {
  const page = await view(DIGITS);
  const place = () =>
    item(page, 'serving_default_image').evaluate((node) => node.getBoundingClientRect().toJSON());
  const before = await place();
  await page.mouse.move(50, 300);
  await page.mouse.down();
  await page.mouse.move(150, 300);
  await page.mouse.up();
  expect((await place()).x).toBeCloseTo(before.x + 100, 0);
  await page.mouse.wheel(0, -300);
  await expect.poll(async () => (await place()).width).toBeGreaterThan(1.2 * before.width);
});

test('it marks a node with a shape error', async () => {
  const page = await view(frozen([placeholder('x', [2, 3]), node('bad', 'MatMul', ['x', 'x'])]));
  await page.locator('.faulty').click();
  expect(await details(page)).toContain('input shapes: [2,3], [2,3]');
});

test('it draws the cycle of a TensorFlow 1 loop', async () => {
  const page = await view(fixture('session'));
  await search(page, 'nextiteration');
  expect(await showsSelection(page)).toBe(true);
  expect(await details(page)).toContain('Merge');
  await screenshot(page, 'view-loop');
});

test('names from the model stay text', async () => {
  const name = '</script><img src=x onerror=alert(1)><!-- $& "';
  const page = await view(namedModel(name));
  await search(page, 'onerror');
  expect(await details(page)).toContain(name);
  expect(await page.locator('img').count()).toBe(0);
});

const COUNT = 10_000;
const previous = (i: number): number[] => [i - 1, i - 1];

test.each<[string, (i: number) => string, (i: number) => number[]]>([
  ['chained in one flat scope', (i) => `n${i}`, previous],
  ['side by side', (i) => `n${i}`, () => [0, 0]],
  ['tangled', (i) => `n${i}`, (i) => [i - 1, ((i * i * 7919 + 13) % 10_007) % i]],
  ['in scopes', (i) => `block${Math.floor(i / 500)}/layer${Math.floor(i / 10)}/n${i}`, previous],
])('it stays usable with 10,000 nodes %s', async (layout, nameOf, sourcesOf) => {
  const nodes = Array.from({ length: COUNT }, (_, i) =>
    i === 0 ? placeholder(nameOf(0), [-1, 4]) : node(nameOf(i), 'AddV2', sourcesOf(i).map(nameOf)),
  );
  const page = await view(frozen(nodes));
  expect(await page.locator('.item').count()).toBeLessThan(200);
  for (const i of [7777, 42]) {
    await search(page, nameOf(i));
    expect(await details(page)).toContain(nameOf(i));
    expect(await showsSelection(page)).toBe(true);
  }
  expect(await page.locator('#scene *').count()).toBeLessThan(COUNT / 2);
  await screenshot(page, `view-large-${layout.split(' ')[0]}`);
});
