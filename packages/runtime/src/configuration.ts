// Which backend runs ops, and on how many threads.
import type { EngineFactory } from '@tensorweave/compiler';
import type { KernelRegistry } from '@tensorweave/kernels';
import { invalidArgument } from '@tensorweave/tensor';
import { checkObject } from './errors.js';

/** `wasm` generates SIMD code for the hot float32 ops and runs the rest as `reference` does: on plain kernels. */
export type Backend = 'wasm' | 'reference';

export interface Configuration {
  /** A name, or a function that makes an engine. Default: `wasm`. On a host that cannot run it, `reference` serves. */
  readonly backend?: Backend | EngineFactory | undefined;
  /** How many threads large work is spread over, the calling one included. Results do not depend on it. */
  readonly threads?: number | undefined;
  /**
   * `auto`, the default, leaves small work to the plain kernels, which start faster. `always` compiles every op that
   * the backend can, so that a test with small inputs runs the same code as a program with large ones.
   */
  readonly compile?: 'auto' | 'always' | undefined;
}

export interface RuntimeOptions extends Configuration {
  /** Default: `standardKernels`. */
  readonly kernels?: KernelRegistry | undefined;
}

let defaults: Configuration = Object.freeze({ backend: 'wasm', threads: undefined, compile: 'auto' });

/** `options` over the defaults in force, checked. */
export function withDefaults({
  backend = defaults.backend,
  threads = defaults.threads,
  compile = defaults.compile,
}: Configuration): Configuration {
  if (backend !== 'wasm' && backend !== 'reference' && typeof backend !== 'function') {
    throw invalidArgument(
      `backend must be 'wasm' or 'reference', or a function that makes an engine, got '${String(backend)}'`,
    );
  }
  if (threads !== undefined && !(Number.isInteger(threads) && threads >= 1)) {
    throw invalidArgument(`threads must be a whole number of at least 1, got ${String(threads)}`);
  }
  if (compile !== 'auto' && compile !== 'always') {
    throw invalidArgument(`compile must be 'auto' or 'always', got '${String(compile)}'`);
  }
  return { backend, threads, compile };
}

/**
 * Sets the defaults for eager ops, and for the sessions, models and traces made from now on.
 * Returns the previous defaults; passing them back restores them.
 */
export function configure(changes: Configuration): Configuration {
  checkObject(changes, 'the settings');
  const unknown = Object.keys(changes).find((key) => !Object.hasOwn(defaults, key));
  if (unknown)
    throw invalidArgument(`there is no setting "${unknown}"; the settings are backend, threads and compile`);
  const previous = defaults;
  const next = withDefaults(changes);
  defaults = Object.freeze('threads' in changes ? { ...next, threads: changes.threads } : next);
  return previous;
}

/** The defaults in force. It is the same object until `configure` is called again. */
export function currentConfiguration(): Configuration {
  return defaults;
}
