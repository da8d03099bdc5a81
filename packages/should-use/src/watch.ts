// Starts watching a value.
import { describe, typeName } from './describe.js';
import { Obligation } from './ledger.js';
import { currentScope, type Scope } from './scopes.js';
import { type Callable, captureStack } from './stack.js';
import { Watcher, watcherOf } from './wrapper.js';

export interface ShouldUseOptions {
  /** Whether leaving the value unused ends the process. The default is a warning. */
  readonly fatal?: boolean;
  /** A function now running, such as a library's entry point. The reported stack starts at its caller. */
  readonly createdBy?: Callable;
}

/** Where a value came from. */
export interface Origin {
  readonly stack: string;
  readonly producer: string;
  readonly fatal: boolean;
  readonly scope: Scope | undefined;
}

let enabled = true;

/**
 * Switches watching on or off, and returns the previous setting. While it is off, values come back as they
 * are. Those watched earlier stay watched.
 */
export function setShouldUseEnabled(next: boolean): boolean {
  const previous = enabled;
  enabled = next;
  return previous;
}

/** Primitives cannot be wrapped, and an empty array has nothing in it to use. */
export function isWatchable(value: unknown): value is object {
  if (!enabled || Object(value) !== value) return false;
  const original = watcherOf(value)?.value ?? value;
  return !Array.isArray(original) || original.length > 0;
}

export function watch<T extends object>(value: T, { stack, producer, fatal, scope }: Origin): T {
  // A value passed up through several watching functions keeps one wrapper, and is reported once.
  const watcher = watcherOf(value) ?? new Watcher(value);
  const earlier = watcher.obligation;
  const wasFatal = earlier?.release() === true && earlier.evidence.fatal;
  const type = typeName(watcher.value);
  const evidence = { type, description: describe(watcher.value), stack, producer, fatal: fatal || wasFatal };
  watcher.obligation = new Obligation(watcher.wrapper, evidence, scope);
  return watcher.wrapper as T;
}

/**
 * Returns a wrapper that behaves as `value` and is reported if nobody uses it.
 * `null`, `undefined`, primitives and `[]` come back as they are.
 */
export function addShouldUseWarning<T>(value: T, options?: ShouldUseOptions): T {
  if (!isWatchable(value)) return value;
  return watch(value, {
    stack: captureStack(options?.createdBy ?? addShouldUseWarning),
    producer: options?.createdBy?.name ?? '',
    fatal: Boolean(options?.fatal),
    scope: currentScope(),
  });
}
