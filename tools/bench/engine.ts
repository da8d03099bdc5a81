// What the benchmark asks of an engine, and the files that it hands over.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

/** A workload's meta.json. Each kind reads only its own fields. */
export interface Workload {
  readonly kind: Exclude<keyof Engine, 'version'>;
  readonly inputs: readonly string[];
  readonly tolerance: number;
  readonly graphDef: string;
  readonly feed: string;
  readonly fetch: string;
  readonly inputShape: number[];
  /** How many ops one call stands for. */
  readonly ops?: number;
  readonly batches?: number;
  readonly weights: readonly string[];
  readonly batchSize: number;
  readonly learningRate: number;
  readonly beta1: number;
  readonly beta2: number;
  readonly epsilon: number;
}

/** Takes typed arrays and gives one, so that every engine pays for getting data in and out. */
export type Call = (a: Float32Array, b: Float32Array) => Float32Array | Promise<Float32Array>;
type Prepare = (folder: string, workload: Workload) => Call | Promise<Call>;

/** An engine leaves out the kinds of workload that it cannot do. */
export interface Engine {
  readonly version: string;
  readonly model?: Prepare;
  readonly eagerAdd?: Prepare;
  readonly tracedCall?: Prepare;
  readonly adamStep?: Prepare;
}

export interface Job {
  readonly engine: string;
  readonly threads: number;
  /** The workload's folder. */
  readonly dir: string;
  readonly warmupMs: number;
  readonly rounds: number;
  readonly roundMs: number;
}

export interface JobResult {
  readonly failed?: string;
  readonly version?: string;
  readonly firstResultMs?: number;
  readonly roundsMs?: readonly number[];
  readonly peakRssMiB?: number;
}

// biome-ignore lint/suspicious/noExplicitAny: the peers are not in the workspace, so neither are their types.
export type Untyped = any;

const peersFolder = (): string => join(process.env.BENCH_HOME ?? '', 'peers');

export const loadPeer = (name: string): Untyped => createRequire(join(peersFolder(), 'package.json'))(name);
export const readJson = (...path: string[]): Untyped => JSON.parse(readFileSync(join(...path), 'utf8'));
export const peerFolder = (name: string): string => join(peersFolder(), 'node_modules', name);
export const peerVersion = (name: string): string => readJson(peerFolder(name), 'package.json').version;

/** Dawn's `navigator.gpu`, with the constants that a browser has as globals. */
export function loadGpu(): Untyped {
  const { create, globals } = loadPeer('webgpu');
  Object.assign(globalThis, globals);
  return create([]);
}

/** The bytes from `offset` on, as a buffer of their own. */
function ownBuffer({ buffer, byteOffset, byteLength }: Buffer<ArrayBuffer>, offset = 0): ArrayBuffer {
  return offset === 0 && byteLength === buffer.byteLength
    ? buffer
    : buffer.slice(byteOffset + offset, byteOffset + byteLength);
}

export const readBuffer = (...path: string[]): ArrayBuffer => ownBuffer(readFileSync(join(...path)));

/** Reads a float32 .npy file without model-io, whose import would count against the peers. */
export function readArray(...path: string[]): { shape: number[]; data: Float32Array } {
  const bytes = readFileSync(join(...path));
  const start = 10 + bytes.readUInt16LE(8);
  const shape = /\((.*)\)/.exec(bytes.toString('latin1', 10, start))?.[1].match(/\d+/g) ?? [];
  return { shape: shape.map(Number), data: new Float32Array(ownBuffer(bytes, start)) };
}
