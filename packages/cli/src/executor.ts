// Where `run` executes a call. Nothing else in the command knows that this is the same process.
import type { ModelDescription } from '@tensorweave/model-io';
import type { Tensor } from '@tensorweave/tensor';
import type { Call } from './call.js';
import { load } from './models.js';
import type { CommonOptions, EngineOptions } from './options.js';
import type { Terminal } from './terminal.js';

export interface ExecutorOptions extends CommonOptions, EngineOptions {
  /** In milliseconds. */
  readonly timeout?: number;
}

export interface Executor {
  readonly model: ModelDescription;
  /** Gives a value for each of the call's fetches. */
  execute(call: Call): Promise<Tensor[]>;
  close(): Promise<void>;
}

export async function openExecutor(
  source: string,
  options: ExecutorOptions,
  terminal: Terminal,
): Promise<Executor> {
  const model = await load(source, options, terminal);
  return {
    model,
    execute: async ({ feeds, fetches, targets }) =>
      model.run(fetches, { feeds: feeds.values, targets, timeoutMs: options.timeout }),
    close: async () => model.dispose(),
  };
}
