// Starts real TensorFlow servers on 127.0.0.1, and stops them again.
import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { tensorflowPython } from '../oracle/ask.js';

const START_TIMEOUT_MS = 180_000;
const MAX_LOG_LENGTH = 4000;

const beside = (file: string): string => fileURLToPath(new URL(file, import.meta.url));

/** Ports of 127.0.0.1 that were free a moment ago, all different. */
async function freePorts(count: number): Promise<number[]> {
  const holders = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(holders.map((holder) => once(holder, 'listening')));
  const ports = holders.map((holder) => (holder.address() as AddressInfo).port);
  await Promise.all(holders.map((holder) => once(holder.close(), 'close')));
  return ports;
}

/** Builds the library that keeps a server on 127.0.0.1, and gives its path. */
async function buildLoopback(folder: string): Promise<string> {
  const library = join(folder, 'loopback.so');
  try {
    await promisify(execFile)(process.env.CC ?? 'cc', [
      '-shared',
      '-fPIC',
      '-o',
      library,
      beside('loopback.c'),
    ]);
  } catch (cause) {
    throw new Error('A local cluster needs Linux and a C compiler; see tools/cluster/README.md.', { cause });
  }
  return library;
}

function whenReady(server: ChildProcess, task: number): Promise<void> {
  let log = '';
  server.stderr?.on('data', (text) => {
    log = (log + text).slice(-MAX_LOG_LENGTH);
  });
  return new Promise((resolve, reject) => {
    const fail = (reason: string): void => reject(new Error(`Task ${task} ${reason}\n${log}`));
    setTimeout(fail, START_TIMEOUT_MS, 'did not start in time.').unref();
    server.stdout?.once('data', () => resolve());
    server.once('error', (error) => fail(`did not start: ${error.message}`));
    server.once('close', (code, signal) => fail(`exited with ${signal ?? code}.`));
  });
}

/** The tasks `/job:worker/task:0` and up. They end with this process, however it ends. */
export class LocalCluster {
  readonly #servers = new Map<number, ChildProcess>();

  private constructor(readonly addresses: readonly string[]) {}

  /** Resolves once every task serves. */
  static async start(taskCount: number): Promise<LocalCluster> {
    if (!(Number.isInteger(taskCount) && taskCount > 0))
      throw new Error(`The number of tasks must be a whole number of at least 1, got ${taskCount}.`);
    const cluster = new LocalCluster((await freePorts(taskCount)).map((port) => `127.0.0.1:${port}`));
    try {
      await cluster.#launch([...cluster.addresses.keys()]);
    } catch (error) {
      await cluster.stop();
      throw error;
    }
    return cluster;
  }

  /** What to connect to, for each task. Any of them reaches the whole cluster. */
  get targets(): string[] {
    return this.addresses.map((address) => `grpc://${address}`);
  }

  /** The process id of a running task. */
  pidOf(task: number): number | undefined {
    return this.#servers.get(task)?.pid;
  }

  /** Ends a task at once, as a crash would. */
  async kill(task: number): Promise<void> {
    const server = this.#servers.get(task);
    this.#servers.delete(task);
    if (server?.pid !== undefined && server.kill('SIGKILL')) await once(server, 'exit');
  }

  /** Starts a task afresh at its address. */
  async restart(task: number): Promise<void> {
    await this.kill(task);
    await this.#launch([task]);
  }

  async stop(): Promise<void> {
    await Promise.all([...this.#servers.keys()].map((task) => this.kill(task)));
  }

  async #launch(tasks: readonly number[]): Promise<void> {
    const python = tensorflowPython();
    const folder = await mkdtemp(join(tmpdir(), 'tensorweave-cluster-'));
    try {
      const env = { ...process.env, LD_PRELOAD: await buildLoopback(folder), no_grpc_proxy: '127.0.0.1' };
      const starts = tasks.map((task) => {
        const server = spawn(python, [beside('server.py'), String(task), ...this.addresses], { env });
        this.#servers.set(task, server);
        return whenReady(server, task);
      });
      await Promise.all(starts);
    } finally {
      await rm(folder, { recursive: true });
    }
  }
}
