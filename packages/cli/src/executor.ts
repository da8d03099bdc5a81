// Where `run` executes a call. Nothing else in the command knows whether that is this process or a cluster.
import type { ModelDescription } from '@tensorweave/model-io';
import type { Tensor } from '@tensorweave/tensor';
import type { Call } from './call.js';
import { load } from './models.js';
import { importRemote } from './optional-peers.js';
import type { CommonOptions, EngineOptions } from './options.js';
import type { Terminal } from './terminal.js';

export interface ExecutorOptions extends CommonOptions, EngineOptions {
  /** In milliseconds. */
  readonly timeout?: number;
  /** A task of a cluster, as `grpc://host:port`. */
  readonly target?: string;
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
  const { target, timeout: timeoutMs } = options;
  const remote = target === undefined ? undefined : { target, ...(await importRemote()) };
  const model = await load(source, options, terminal);
  return {
    model,
    async execute({ feeds: { values: feeds }, fetches, targets }) {
      if (!remote) return model.run(fetches, { feeds, targets, timeoutMs });
      const cluster = await remote.Cluster.connect(remote.target, { timeoutMs });
      return cluster
        .function(model, { timeoutMs })(fetches, { feeds, targets })
        .finally(() => cluster.close());
    },
    close: async () => model.dispose(),
  };
}
