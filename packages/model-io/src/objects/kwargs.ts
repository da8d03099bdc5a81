// Keyword arguments, which JavaScript has no syntax for.
import { describe, invalidArgument } from '@tensorweave/tensor';
import { TRACE_FIELDS } from '@tensorweave/trace-type';

/** What {@link kwargs} gives. It can pass through a traced function. */
export class Kwargs {
  /** @internal */
  static get [TRACE_FIELDS](): readonly string[] {
    return ['values'];
  }

  /** @internal */
  constructor(readonly values: Readonly<Record<string, unknown>>) {}
}

export function isRecord(value: unknown): value is Readonly<Record<string, unknown>> {
  if (typeof value !== 'object' || value === null) return false;
  return Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype) === null;
}

/**
 * Keyword arguments for a function of `model.object`, as its last argument. A plain object there is a Python dict.
 *
 * @example root(x, kwargs({ training: true }));
 */
export function kwargs(values: Readonly<Record<string, unknown>>): Kwargs {
  if (isRecord(values)) return new Kwargs({ ...values });
  throw invalidArgument(`kwargs takes an object of arguments by name, got ${describe(values)}`);
}
