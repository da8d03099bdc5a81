// Serves files from memory on 127.0.0.1, with the headers that a test wants to try.
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';
import { onTestFinished } from 'vitest';

/** File contents by path, with no leading slash. */
export type Site = Record<string, string | Uint8Array>;

/** The headers that make a page cross-origin isolated. */
export const ISOLATED = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

const TYPES: Record<string, string> = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' };

/** The files in a folder, at any depth, with `prefix` before their paths. */
export function readSite(folder: string, prefix = ''): Site {
  return Object.fromEntries(
    readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((path) => statSync(join(folder, path)).isFile())
      .map((path) => [prefix + path, readFileSync(join(folder, path))]),
  );
}

/** Serves `site` until the calling test ends, and gives its address, which ends in a slash. */
export async function serve(site: Site, headers: Record<string, string> = {}): Promise<string> {
  const server = createServer(({ url = '/' }, response) => {
    const path = url.slice(1).replace(/\?.*/, '') || 'index.html';
    if (Object.hasOwn(site, path)) {
      const type = TYPES[extname(path)] ?? 'application/octet-stream';
      response.writeHead(200, { 'Content-Type': type, ...headers }).end(site[path]);
    } else response.writeHead(path === 'favicon.ico' ? 204 : 404, headers).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}
