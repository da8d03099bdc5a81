import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { inspect } from 'node:util';
import { gzipSync } from 'node:zlib';
import { importGraphDef } from '@tensorweave/graph-core';
import { decodeMessage, encodeMessage, NodeDef } from '@tensorweave/protos';
import { tensor } from '@tensorweave/tensor';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { fromByteString } from '../src/bytes.js';
import {
  decodeNpy,
  decodeNpz,
  encodeNpy,
  encodeNpz,
  loadCheckpoint,
  loadModel,
  loadNpz,
  type Progress,
  saveNpy,
} from '../src/index.js';
import { bytesAt, expectAnswers, expectError, filesIn, fixture, scratch, serve } from './support.js';
import { DENSE_ANSWER, denseModel } from './tfjs-model.js';

const files = filesIn(fixture('vocabulary'));
const SHARD = 'variables/variables.data-00000-of-00001';

describe('a model loads from', () => {
  const dropped = Object.entries(files).map(([path, bytes]) =>
    Object.assign(new File([bytes as BlobPart], path), { webkitRelativePath: `picked/${path}` }),
  );
  test.each([
    ['the file in its folder', fixture('vocabulary/saved_model.pb')],
    ['a file URL', pathToFileURL(fixture('vocabulary'))],
    ['a record of files', files],
    ['a map of files', new Map(Object.entries(files))],
    ['a folder that a user picked', dropped],
  ])('%s', async (_, source) => expectAnswers(await loadModel(source), 'vocabulary'));

  test.each(['', '/', '/saved_model.pb'])(
    'a URL that ends in "%s", with its query on every request',
    async (end) => {
      const { url, requests } = await serve(files);
      expectAnswers(await loadModel(`${url}${end}?token=1`), 'vocabulary');
      const paths = ['saved_model.pb', 'assets/colours.txt', 'variables/variables.index', SHARD];
      expect(requests).toEqual(paths.map((path) => `/model/${path}?token=1`));
    },
  );

  test('a server that compresses, and answers a missing file with a page', async () => {
    const model = denseModel(['a #1.bin', '100%.bin']);
    const { url } = await serve({}, (request, response) => {
      const content =
        model[decodeURIComponent(request.url?.slice('/model/'.length) as string)] ?? '<!DOCTYPE html>';
      return response.setHeader('content-encoding', 'gzip').end(gzipSync(content));
    });
    const { scores } = (await loadModel(url)).signatures.serving_default(DENSE_ANSWER.inputs);
    expect(scores.array()).toEqual(DENSE_ANSWER.scores);
  });

  test('a file of any name, as the format is told from the content', async () => {
    const path = join(scratch(), 'weights.onnx');
    writeFileSync(path, bytesAt('frozen/graph.pbtxt'));
    expect((await loadModel(path)).format).toBe('graph-def');
  });
});

test('progress rises to the total, which is the size of the files', async () => {
  const reports: Progress[] = [];
  await loadModel(fixture('vocabulary'), { onProgress: (report) => reports.push(report) });
  const size = Object.values(files).reduce((sum, { length }) => sum + length, 0);
  expect(reports.at(-1)).toMatchObject({ loaded: size, total: size });
  expect(reports.map(({ loaded }) => loaded)).toEqual(
    reports.map(({ loaded }) => loaded).sort((a, b) => a - b),
  );
});

describe('an AbortSignal', () => {
  test('stops a load before it starts, or part of the way', async () => {
    await expectError(loadModel(fixture('affine'), { signal: AbortSignal.abort() }), 'CANCELLED', 'aborted');
    const controller = new AbortController();
    await expectError(
      loadModel(fixture('affine'), { signal: controller.signal, onProgress: () => controller.abort() }),
      'CANCELLED',
      'aborted',
    );
  });

  test('stops a download that has stalled', async () => {
    const controller = new AbortController();
    const { url } = await serve({}, (_, response) => response.write('abc'));
    await expectError(
      loadModel(url, { signal: controller.signal, onProgress: () => setTimeout(() => controller.abort()) }),
      'CANCELLED',
      'aborted',
    );
  });

  test('that times out bounds a download, which timeoutMs does not', async () => {
    const { url } = await serve({}, (_, response) => response.write('abc'));
    const loading = loadModel(url, { timeoutMs: 1, signal: AbortSignal.timeout(50) });
    await expectError(loading, 'DEADLINE_EXCEEDED', 'reading was aborted');
  });
});

describe('the front page of a single-page host counts as a missing file', () => {
  const host = (present: Record<string, Uint8Array | string>, page: string | Buffer = '<!doctype html>') =>
    serve(present, ({ url = '' }, response) => {
      if (url.slice('/model/'.length) in present) return false;
      return response.setHeader('content-type', 'text/html').end(page);
    });

  test.each([
    '<!-- licence -->\n<html>',
    '\ufeff<!DOCTYPE html>',
    `${'\n'.repeat(200)}<meta charset="utf-8">`,
    Buffer.from('\ufeff<html>', 'utf16le'),
  ])('in the search for the model: %#', async (page) => {
    expect((await loadModel((await host(denseModel(), page)).url)).format).toBe('tfjs');
  });

  test.each([
    ['assets/colours.txt', 'has no asset "assets/colours.txt"'],
    ['variables/variables.index', 'variables.index is missing'],
    [SHARD, 'no such file; the server answered with a web page'],
  ])('in place of %s', async (path, message) => {
    const { [path]: _, ...others } = files;
    await expectError(loadModel((await host(others)).url), 'NOT_FOUND', message);
  });

  test('and is named if it is all that there is', async () => {
    await expectError(loadModel((await host({})).url), 'INVALID_ARGUMENT', 'is a web page, not a model');
  });
});

describe("a URL's secrets", () => {
  const withSecrets = (url: string): string => `${url.replace('//', '//someone:PASS%40WORD@')}?token=TOKEN`;

  test('are sent, the password as Basic authentication', async () => {
    const { url } = await serve(files, ({ headers, url: path }, response) => {
      const isAllowed =
        headers.authorization === `Basic ${btoa('someone:PASS@WORD')}` && path?.endsWith('?token=TOKEN');
      return !isAllowed && response.writeHead(401).end();
    });
    expectAnswers(await loadModel(withSecrets(url)), 'vocabulary');
    await expectError(loadModel(url), 'UNAUTHENTICATED', '401');
  });

  const quoting = (url: unknown): Error =>
    Object.assign(
      new TypeError(`cannot get ${url}`, { cause: new Error(`GET ${new URL(`${url}`).search}`) }),
      { url },
    );
  const address = withSecrets('http://127.0.0.1/model.json');
  const failing = async (url: unknown) => Promise.reject(quoting(url));
  const breaking = async (url: unknown) =>
    new Response(new ReadableStream({ pull: () => Promise.reject(quoting(url)) }));
  test.each([
    ['a fetch that quotes the URL', () => loadModel(address, { fetch: failing })],
    ['a body that does', () => loadCheckpoint(address, { fetch: breaking })],
    ['a missing file', async () => loadNpz(withSecrets((await serve({})).url))],
    ['a malformed URL', () => loadModel(withSecrets('http://127.0.0.1:port/'))],
    ['another scheme', () => loadModel(withSecrets('ftp://127.0.0.1/model'))],
    ['a shard that is a URL', () => loadModel(denseModel([address, 'b.bin']))],
    ['a URL to save to', () => saveNpy(address, 1)],
    ['a URL object to save to', () => saveNpy(new URL(address), 1)],
  ])('are in no message, stack or cause, after %s', async (_, action) => {
    const error = await action().catch((thrown) => thrown);
    expect(error.message).toContain('127.0.0.1');
    expect(inspect(error, { depth: 9, showHidden: true })).not.toMatch(/someone|WORD|TOKEN/);
  });
});

test("shared memory is read, though a browser's TextDecoder refuses it", async () => {
  const { decode } = TextDecoder.prototype;
  const spy = vi.spyOn(TextDecoder.prototype, 'decode').mockImplementation(function (
    this: TextDecoder,
    view,
  ) {
    if ((view as Uint8Array).buffer instanceof SharedArrayBuffer) throw new TypeError('must not be shared');
    return decode.call(this, view);
  });
  onTestFinished(() => spy.mockRestore());
  const shared = (bytes: Uint8Array): Uint8Array => {
    const copy = new Uint8Array(new SharedArrayBuffer(bytes.length));
    copy.set(bytes);
    return copy;
  };
  const name = 'é'.repeat(100);
  for (const form of [shared, (bytes: Uint8Array) => shared(bytes).buffer]) {
    expect(decodeNpy(form(encodeNpy([name]))).array()).toEqual([name]);
    expect(Object.keys(await decodeNpz(form(await encodeNpz({ [name]: 1 }))))).toEqual([name]);
    expect((await loadModel(form(bytesAt('frozen/graph.pbtxt')))).format).toBe('graph-def');
    expect(importGraphDef(form(bytesAt('frozen/graph.pb'))).getOperation('y').type).toBe('Mul');
  }
  expect(decodeMessage(NodeDef, shared(encodeMessage(NodeDef, { name }))).name).toBe(name);
  expect(tensor([shared(Uint8Array.of(97))], { dtype: 'string' }).array()).toEqual(['a']);
});

describe('the error names the file and the cause', () => {
  test('for a missing file, a folder with no model and a failing server', async () => {
    await expectError(loadModel(fixture('nothing')), 'NOT_FOUND', 'nothing: there is no such file or folder');
    await expectError(loadModel(fixture('numpy')), 'NOT_FOUND', /numpy has no saved_model.pb.*"odd.npz"/);
    await expectError(loadModel((await serve({})).url), 'NOT_FOUND', '/model/ has no saved_model.pb');
    const { url } = await serve({}, (_, response) => response.writeHead(503).end());
    await expectError(loadModel(url), 'UNAVAILABLE', 'saved_model.pb: the server answered 503');
  });

  const pointer = 'version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n';
  test.each([
    ['empty', '', 'DATA_LOSS', 'is empty'],
    ['truncated', files['saved_model.pb'].subarray(0, 999), 'DATA_LOSS', 'truncated or corrupt'],
    ['prose', 'Hello there', 'INVALID_ARGUMENT', 'text that starts with "Hello"'],
    ['noise', Uint8Array.of(7, 7, 7), 'INVALID_ARGUMENT', 'no known format'],
    ['bad text', 'node {\n name: 3 }', 'INVALID_ARGUMENT', 'line 2'],
    ['bad JSON', '{"modelTopology": ', 'INVALID_ARGUMENT', 'not valid JSON'],
    ['TFLite', fromByteString('\x1c\0\0\0TFL3'), 'DATA_LOSS', /truncated or corrupt/],
    ['ONNX', fromByteString('\x08\x07\x12\x02tf\x3a\x7f\x0a'), 'INVALID_ARGUMENT', /ONNX.*onnx2tf/],
    ['LFS', pointer, 'INVALID_ARGUMENT', /Git LFS pointer.*git lfs pull/],
    ['checkpoint', files['variables/variables.index'], 'INVALID_ARGUMENT', 'loadCheckpoint'],
  ] as const)('for a file that is %s', async (_, content, code, cause) => {
    await expectError(loadModel({ 'saved_model.pb': content }), code, cause);
    await expectError(loadModel({ 'saved_model.pb': content }), code, /^saved_model\.pb/);
  });

  test.each([SHARD, 'variables/variables.index', 'assets/colours.txt'])(
    'for a Git LFS pointer in place of %s',
    async (path) => {
      await expectError(
        loadModel({ ...files, [path]: pointer }),
        'INVALID_ARGUMENT',
        `${path} is a Git LFS pointer`,
      );
    },
  );

  test('for a Git LFS pointer in place of a TensorFlow.js shard', async () => {
    await expectError(
      loadModel({ ...denseModel(), 'a.bin': pointer }),
      'INVALID_ARGUMENT',
      'a.bin is a Git LFS pointer',
    );
  });
});
