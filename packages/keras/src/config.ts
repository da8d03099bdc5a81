// A layer's config: JSON from an untrusted file, checked as it is read. Keys that nobody asks for do not matter.
import { invalidArgument, limits } from '@tensorweave/tensor';
import { overLimit, quote } from './errors.js';
import { isRecord } from './nest.js';

/** Makes arrays of the tuples and shapes that Keras wraps, and refuses JSON that nests too deeply to recurse on. */
export function plainJson(value: unknown, depth = 0): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (depth > limits.maxNesting) throw overLimit('maxNesting', 'the depth of its config is too great');
  if (Array.isArray(value)) return value.map((item) => plainJson(item, depth + 1));
  const { class_name: type, items, config } = value as Record<string, unknown>;
  // Keras 2.2 wraps a NumPy scalar, such as the `max_value` of a ReLU.
  if (Object(value).type === 'ndarray') return plainJson(Object(value).value, depth + 1);
  if (type === '__tuple__' || type === 'TensorShape')
    return plainJson(items ?? Object(config).value, depth + 1);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, plainJson(item, depth + 1)]));
}

/** Each getter gives `fallback` for a key that is absent or null, and throws if there is none. */
export class Config {
  constructor(readonly json: Readonly<Record<string, unknown>>) {}

  static from(json: unknown): Config {
    if (isRecord(json)) return new Config(json);
    throw invalidArgument(`a config must be an object, got ${quote(json)}`);
  }

  /** Unchecked, and undefined for null. */
  get(key: string): unknown {
    return Object.hasOwn(this.json, key) ? (this.json[key] ?? undefined) : undefined;
  }

  has(key: string): boolean {
    return this.get(key) !== undefined;
  }

  number(key: string, fallback?: number): number {
    return this.#checked(key, fallback, 'a number', (value) => typeof value === 'number');
  }

  integer(key: string, fallback?: number): number {
    return this.#checked(key, fallback, 'a whole number', Number.isSafeInteger);
  }

  /** Python takes 0 and 1 for booleans too. */
  boolean(key: string, fallback = false): boolean {
    return Boolean(this.get(key) ?? fallback);
  }

  string(key: string, fallback?: string): string {
    return this.#checked(key, fallback, 'a string', (value) => typeof value === 'string');
  }

  choice<const Choice extends string>(key: string, choices: readonly Choice[], fallback?: Choice): Choice {
    return this.#checked(key, fallback, `one of ${choices.join(', ')}`, (value) =>
      choices.includes(value as Choice),
    );
  }

  list(key: string, fallback?: readonly unknown[]): readonly unknown[] {
    return this.#checked(key, fallback, 'a list', Array.isArray);
  }

  /** A list of whole numbers. One number stands for `count` of itself, or for a list of one. */
  integers(key: string, count?: number, fallback?: number | readonly number[]): number[] {
    const value = this.get(key) ?? fallback;
    const list = Array.isArray(value) ? value : new Array(count ?? 1).fill(value);
    if (list.every(Number.isSafeInteger) && list.length === (count ?? list.length)) return [...list];
    throw invalidArgument(`"${key}" must be ${count ?? 'some'} whole numbers, got ${quote(value)}`);
  }

  #checked<Value>(
    key: string,
    fallback: Value | undefined,
    kind: string,
    fits: (value: unknown) => boolean,
  ): Value {
    const value = this.get(key) ?? fallback;
    if (fits(value)) return value as Value;
    throw invalidArgument(`"${key}" must be ${kind}, got ${quote(value)}`);
  }
}
