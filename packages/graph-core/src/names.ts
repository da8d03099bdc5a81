// Names of ops and scopes, and references to tensors by name.
import { invalidArgument } from '@tensorweave/tensor';

const VALID_NAME = /^[\w.][\w./>-]*$/;

export function checkName(name: unknown, what: string): string {
  if (typeof name === 'string' && VALID_NAME.test(name)) return name;
  throw invalidArgument(`${what} must be made of ASCII letters, digits and _ . / > -, got "${String(name)}"`);
}

/** A name for an op of this type, such as `aten_add` for `aten::add`. TensorFlow keeps a leading underscore for itself. */
export function defaultName(type: string): string {
  return /^_|[^\w.>-]/.test(type) ? type.replace(/[^\w.>-]+/g, '_').replace(/^_+(?=.)/, '') : type;
}

/** A file may have names that cannot be given here, such as `__inference_<lambda>_7`. This is the nearest that can. */
export const validName = (name: string): string => name.replace(/^[^\w.]|[^\w./>-]/g, '_');

/** Splits `node:port` at its first colon. With no colon, the port is undefined. */
export function splitReference(reference: string): [node: string, port: string | undefined] {
  const colon = reference.indexOf(':');
  return colon < 0 ? [reference, undefined] : [reference.slice(0, colon), reference.slice(colon + 1)];
}

/** The output that a port names, the first if there is no port; NaN if it is not a whole number. */
export function outputIndex(port: string | undefined): number {
  if (port === undefined) return 0;
  return /^\d+$/.test(port) ? Number(port) : Number.NaN;
}

/** Finds free names by adding `_1`, `_2` and so on. */
export class UniqueNames {
  readonly #isTaken: (name: string) => boolean;
  readonly #reserved = new Set<string>();
  /** Where the search for each name ended, so that many ops of one name take linear time. */
  readonly #suffixes = new Map<string, number>();

  constructor(isTaken: (name: string) => boolean) {
    this.#isTaken = isTaken;
  }

  /** The first free name that `isAcceptable`. It stays free until it is taken or reserved. */
  find(wanted: string, isAcceptable?: (name: string) => boolean): string {
    if (this.#isFree(wanted, isAcceptable)) return wanted;
    for (let suffix = this.#suffixes.get(wanted) ?? 1; ; suffix++) {
      const name = `${wanted}_${suffix}`;
      if (!this.#isFree(name, isAcceptable)) continue;
      this.#suffixes.set(wanted, suffix);
      return name;
    }
  }

  reserve(name: string): string {
    this.#reserved.add(name);
    return name;
  }

  #isFree(name: string, isAcceptable?: (name: string) => boolean): boolean {
    return !this.#isTaken(name) && !this.#reserved.has(name) && (isAcceptable?.(name) ?? true);
  }
}
