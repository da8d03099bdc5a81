// What the tests share: fixtures, scratch folders, a local server, and checks of values and errors.
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { decodeMessage, encodeMessage, type MetaGraphDef, SavedModel } from '@tensorweave/protos';
import { type ErrorCode, isTensorweaveError, type Limits, setLimits, type Tensor } from '@tensorweave/tensor';
import { expect, onTestFinished } from 'vitest';
import type { Model } from '../src/index.js';

export const fixture = (path: string): string => fileURLToPath(new URL(`fixtures/${path}`, import.meta.url));
export const bytesAt = (path: string): Uint8Array => new Uint8Array(readFileSync(fixture(path)));

/** What TensorFlow answered for each fixture model. */
export const answers = JSON.parse(readFileSync(fixture('answers.json'), 'utf8'));
export const X: number[][] = answers.affine.inputs.x;

/** An empty folder, or a copy of a fixture, that goes when the test ends. */
export function scratch(copyOf?: string): string {
  const root = mkdtempSync(join(tmpdir(), 'tensorweave-'));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  if (!copyOf) return root;
  cpSync(fixture(copyOf), join(root, 'model'), { recursive: true });
  return join(root, 'model');
}

export function filesIn(folder: string): Record<string, Uint8Array> {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) =>
    statSync(join(folder, path)).isFile(),
  );
  return Object.fromEntries(
    paths.map((path) => [path.replaceAll('\\', '/'), new Uint8Array(readFileSync(join(folder, path)))]),
  );
}

/** A fixture's files, with its first MetaGraph changed. */
export function edited(
  name: string,
  edit: (metaGraph: MetaGraphDef, model: SavedModel) => void,
): Record<string, Uint8Array> {
  const files = filesIn(fixture(name));
  const model = decodeMessage(SavedModel, files['saved_model.pb']);
  edit(model.metaGraphs[0], model);
  return { ...files, 'saved_model.pb': encodeMessage(SavedModel, model) };
}

/** Serves files under `/model/` on this machine. `intercept` answers first, if it returns true. */
export async function serve(
  files: Record<string, Uint8Array | string>,
  intercept?: (...args: Parameters<RequestListener>) => unknown,
): Promise<{ url: string; requests: string[] }> {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    requests.push(request.url as string);
    if (intercept?.(request, response)) return;
    const content = files[decodeURIComponent((request.url as string).replace(/^\/model\/|\?.*/g, ''))];
    response.statusCode = content ? 200 : 404;
    response.end(content);
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/model`, requests };
}

export function limit(changes: Partial<Limits>): void {
  const previous = setLimits(changes);
  onTestFinished(() => void setLimits(previous));
}

export function expectClose(actual: Tensor, expected: unknown, tolerance = 1e-5): void {
  const flat = [expected].flat(9).map(Number);
  const got = Array.from(actual.data() as ArrayLike<unknown>, Number);
  expect(got).toEqual(flat.map((value, i) => (Math.abs(value - got[i]) <= tolerance ? got[i] : value)));
}

export function expectAnswers(model: Model, name: string): void {
  const { signature, inputs, outputs } = answers[name];
  const results = model.signatures[signature](inputs);
  for (const [key, expected] of Object.entries(outputs)) expectClose(results[key], expected);
}

export async function expectError(
  action: (() => unknown) | Promise<unknown>,
  code: ErrorCode,
  message: string | RegExp,
): Promise<void> {
  const error = await (async () => (typeof action === 'function' ? action() : action))().then(
    () => undefined,
    (thrown) => thrown,
  );
  expect(isTensorweaveError(error), String(error)).toBe(true);
  expect(error.message).toMatch(message);
  expect(error.code, error.message).toBe(code);
}
