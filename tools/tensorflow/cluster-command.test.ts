// `npm run cluster` leaves no server behind.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { LOOPBACK, listenersOf } from '../cluster/listeners.js';

const root = fileURLToPath(new URL('../..', import.meta.url));

function start(...args: string[]) {
  const tool = spawn(process.execPath, ['--import', 'tsx', 'tools/cluster/main.ts', ...args], {
    cwd: root,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => void tool.kill('SIGKILL'));
  return { tool, firstLine: once(createInterface(tool.stdout), 'line').then(([line]) => line as string) };
}

test('it gives a command the target, stops the servers after it, and exits with its status', async () => {
  const { tool, firstLine } = start('1', 'sh', '-c', 'echo $TF_TARGET; exit 3');
  const [target, [status]] = await Promise.all([firstLine, once(tool, 'exit')]);
  expect(target).toMatch(/^grpc:\/\/127\.0\.0\.1:\d+$/);
  expect([status, listenersOf(target)]).toEqual([3, []]);
}, 200_000);

test('the servers listen on 127.0.0.1 alone, and end when their parent is killed', async () => {
  const { tool, firstLine } = start('1');
  const [task, target] = (await firstLine).split(' ');
  expect([task, listenersOf(target)]).toEqual(['/job:worker/task:0', [LOOPBACK]]);
  tool.kill('SIGKILL');
  await expect.poll(() => listenersOf(target), { timeout: 30_000 }).toEqual([]);
}, 200_000);
