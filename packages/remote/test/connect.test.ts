import { readFileSync } from 'node:fs';
import * as grpc from '@grpc/grpc-js';
import { Graph } from '@tensorweave/graph-core';
import { Variable, withGraph } from '@tensorweave/unified-api';
import { describe, expect, test } from 'vitest';
import { type ConnectOptions, RemoteSession } from '../src/index.js';
import { failure, MockMaster } from './mock-master.js';

async function countDevices(target: string, options?: ConnectOptions): Promise<number> {
  await using session = await RemoteSession.connect(target, new Graph(), options);
  return (await session.listDevices()).length;
}

test.each([
  '127.0.0.1:PORT',
  'http://127.0.0.1:PORT',
  'grpc://127.0.0.1',
  'grpc://127.0.0.1:PORT/path',
  'grpc://127.0.0.1:PORT99999',
])('the target %s is refused', async (form) => {
  const mock = await MockMaster.start();
  const target = form.replace('PORT', new URL(mock.target).port);
  await expect(countDevices(target)).rejects.toMatchObject(failure('INVALID_ARGUMENT', 'grpc://host:port'));
});

test('a session needs a graph', async () => {
  const { target } = await MockMaster.start();
  await expect(RemoteSession.connect(target)).rejects.toMatchObject(
    failure('INVALID_ARGUMENT', 'needs a Graph'),
  );
});

test('a graph that uses a variable of this process is refused', async () => {
  const { target } = await MockMaster.start();
  const [graph, local] = [new Graph(), new Variable(1)];
  withGraph(graph, () => local.read());
  await expect(RemoteSession.connect(target, graph)).rejects.toMatchObject(
    failure('INVALID_ARGUMENT', 'inside withGraph'),
  );
});

test('an unreachable target is an error that names it', async () => {
  const mock = await MockMaster.start();
  mock.kill();
  await expect(countDevices(mock.target)).rejects.toMatchObject(failure('UNAVAILABLE', mock.target));
});

test('the options reach the server', async () => {
  const mock = await MockMaster.start();
  await countDevices(mock.target);
  await countDevices(mock.target, { isolate: true, allowSoftPlacement: true });
  const configs = mock
    .requests('CreateSession')
    .map(({ config }) => [config.isolateSessionState, config.allowSoftPlacement]);
  expect(configs).toEqual([
    [false, false],
    [true, true],
  ]);
});

describe('TLS credentials', () => {
  const [cert, key] = ['cert', 'key'].map((part) =>
    readFileSync(new URL(`fixtures/throw-away.${part}.pem`, import.meta.url)),
  );
  const serverName = 'tensorweave.test';
  const startSecure = (wantsClientCertificate = false) =>
    MockMaster.start(
      grpc.ServerCredentials.createSsl(
        cert,
        [{ cert_chain: cert, private_key: key }],
        wantsClientCertificate,
      ),
    );

  test('can be passed as PEM or as ChannelCredentials', async () => {
    const { target } = await startSecure();
    expect(await countDevices(target, { credentials: { ca: String(cert), serverName } })).toBe(2);
    const channelOptions = { 'grpc.ssl_target_name_override': serverName };
    expect(
      await countDevices(target, { credentials: grpc.credentials.createSsl(cert), channelOptions }),
    ).toBe(2);
  });

  test('can hold a client certificate', async () => {
    const { target } = await startSecure(true);
    expect(await countDevices(target, { credentials: { ca: cert, cert, key, serverName } })).toBe(2);
    await expect(countDevices(target, { credentials: { ca: cert, serverName } })).rejects.toMatchObject(
      failure('UNAVAILABLE'),
    );
  });

  test('send nothing to a server that is not trusted, has another name, or has no TLS', async () => {
    const [secure, plain] = [await startSecure(), await MockMaster.start()];
    for (const [{ target }, credentials] of [
      [secure, { serverName }],
      [secure, { ca: cert, serverName: 'other.test' }],
      [plain, { ca: cert, serverName }],
    ]) {
      await expect(countDevices(target, { credentials })).rejects.toMatchObject(failure('UNAVAILABLE'));
    }
    expect([secure.methods, plain.methods]).toEqual([[], []]);
  });

  test.each([{ rootCerts: 'x' }, 'secret', { key }])(
    'that are malformed are refused (%#)',
    async (credentials) => {
      const { target } = await startSecure();
      await expect(countDevices(target, { credentials })).rejects.toMatchObject(
        failure('INVALID_ARGUMENT', 'credentials'),
      );
    },
  );
});
