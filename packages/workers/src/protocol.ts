// The messages between a pool and its workers. A request is a remote procedure call of a method of the worker's `Store`.
import type { Progress } from '@tensorweave/model-io';
import type { Configuration } from '@tensorweave/runtime';
import type { Limits } from '@tensorweave/tensor';
import { type PackedError, type Parcel, pack, unpack, unpackError } from './transfer.js';
import type { Store } from './worker/store.js';

export type Method = {
  [Name in keyof Store]: Store[Name] extends (args: never, context: never) => unknown ? Name : never;
}[keyof Store];
type ResultOf<Name extends Method> = Awaited<ReturnType<Store[Name]>>;

export interface Request<Name extends Method = Method> extends Parcel {
  readonly method: Name;
}

/** Later changes to `args` do not reach it. */
export function request<Name extends Method>(method: Name, args: Parameters<Store[Name]>[0]): Request<Name> {
  return { method, ...pack(args) };
}

export interface Reply<Name extends Method = Method> {
  readonly method: Name;
  readonly content?: unknown;
  readonly error?: PackedError;
  /** The ids of the variables and tables that the request changed, even if it then failed. */
  readonly changed: readonly number[];
}

export function resultOf<Name extends Method>({ content, error }: Reply<Name>): ResultOf<Name> {
  if (error) throw unpackError(error);
  return unpack(content) as ResultOf<Name>;
}

export interface Setup {
  /** What `configure` has set on the pool's thread. */
  readonly defaults: Configuration;
  /** What the pool was opened with. */
  readonly options: Configuration;
}

export interface RequestMessage {
  readonly type: 'request';
  readonly serial: number;
  readonly method: Method;
  readonly content: unknown;
  readonly limits: Limits;
  readonly timeoutMs: number | undefined;
  /** Whether the pool may come to ask that it stop. */
  readonly mayStop: boolean;
}

export type ToWorker =
  | RequestMessage
  /** A busy worker reads no messages, so the pool stops a call by writing its serial to `stopFlag`. */
  | ({ readonly type: 'setup'; readonly stopFlag: Int32Array | undefined } & Setup)
  /** Stops a request that is waiting for a file. */
  | { readonly type: 'abort'; readonly serial: number }
  | { readonly type: 'drop'; readonly id: number };

export type FromWorker =
  | { readonly type: 'listening' }
  | { readonly type: 'progress'; readonly serial: number; readonly progress: Progress }
  | ({ readonly type: 'reply'; readonly serial: number } & Reply);
