// Bounds on what an untrusted model can make us do.
import { invalidArgument } from './errors.js';

export interface Limits {
  /** The most bytes that one tensor may take. Each string counts for 288, its cost in V8's heap. Default: 2 GiB. */
  maxTensorBytes: number;
  /** How deep graph functions may call each other. Default: 200. */
  maxCallDepth: number;
  /** The most bytes in a file that is read whole: a graph, an index, an asset or a NumPy file. Default: 2 GiB. */
  maxFileBytes: number;
  /** The most bytes of weights that one model, checkpoint or `.npz` may load. Default: 16 GiB. */
  maxWeightBytes: number;
  /** How deep the messages of a model file may nest. Default: 100. */
  maxNesting: number;
}

const current: Limits = {
  maxTensorBytes: 2 ** 31,
  maxCallDepth: 200,
  maxFileBytes: 2 ** 31,
  maxWeightBytes: 2 ** 34,
  maxNesting: 100,
};

/** The limits in force. Passing one gives a `RESOURCE_EXHAUSTED` error. */
export const limits: Readonly<Limits> = current;

/** Changes limits for the whole program, and returns the ones that were in force. */
export function setLimits(changes: Partial<Limits>): Limits {
  if (changes == null) throw invalidArgument(`the limits must be an object, got ${changes}`);
  for (const [name, value] of Object.entries(changes)) {
    if (!Object.hasOwn(current, name)) {
      throw invalidArgument(`there is no limit "${name}"; the limits are ${Object.keys(current).join(', ')}`);
    }
    if (!(typeof value === 'number' && value > 0)) {
      throw invalidArgument(`${name} must be a positive number, got ${String(value)}`);
    }
  }
  const previous = { ...current };
  Object.assign(current, changes);
  return previous;
}
