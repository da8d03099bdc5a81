// Where `run` and `bench` execute a call. Nothing else in the command knows whether that is here, a GPU or a cluster.
import { instanceOf, type Model, type ModelDescription, type TraceOutline } from '@tensorweave/model-io';
import { type Profile, profile } from '@tensorweave/runtime';
import type { Tensor } from '@tensorweave/tensor';
import type { WebGpu } from '@tensorweave/webgpu';
import type { Call } from './call.js';
import { UsageError } from './errors.js';
import { load } from './models.js';
import { importRemote, importWebGpu } from './optional-peers.js';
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
  /** Gives a value for each of the call's fetches. They are those of `trace`, if one is given. */
  execute(call: Call, trace?: TraceOutline): Tensor[] | Promise<Tensor[]>;
  /** Times the ops of one call. */
  profile(call: Call): Profile<unknown> | Promise<Profile<unknown>>;
  close(): Promise<void>;
}

function here(model: Model, timeoutMs: number | undefined): Executor {
  const execute = ({ feeds: { values: feeds }, fetches, targets }: Call, trace?: TraceOutline): Tensor[] =>
    trace ? trace.run(feeds, fetches, { timeoutMs }) : model.run(fetches, { feeds, targets, timeoutMs });
  return {
    model,
    execute,
    profile: (call) => profile(() => execute(call)),
    close: async () => model.dispose(),
  };
}

function onGpu(model: Model, gpu: WebGpu, timeoutMs: number | undefined): Executor {
  const run = gpu.function(model, { timeoutMs });
  const execute = (
    { feeds: { values: feeds }, fetches, targets }: Call,
    trace?: TraceOutline,
  ): Promise<Tensor[]> =>
    trace ? gpu.function(trace, { timeoutMs })(feeds, fetches) : run(fetches, { feeds, targets });
  return {
    model,
    execute,
    profile: (call) => gpu.profile(() => execute(call)),
    close: () => gpu.close().finally(() => model.dispose()),
  };
}

export async function openExecutor(
  source: string,
  options: ExecutorOptions,
  terminal: Terminal,
): Promise<Executor> {
  const { target, backend, threads, timeout: timeoutMs } = options;
  if (backend === 'webgpu' && threads !== undefined)
    throw new UsageError('--threads is not for --backend webgpu');
  const remote = target === undefined ? undefined : { target, ...(await importRemote()) };
  const webgpu = backend === 'webgpu' ? await importWebGpu() : undefined;
  const model = await load(source, options, terminal);
  // A model's kernels include those that read its assets and decode images.
  if (webgpu)
    return onGpu(
      model,
      await webgpu.WebGpu.open({ kernels: instanceOf(model)?.description.kernels }),
      timeoutMs,
    );
  if (!remote) return here(model, timeoutMs);
  return {
    ...here(model, timeoutMs),
    async execute({ feeds: { values: feeds }, fetches, targets }) {
      const cluster = await remote.Cluster.connect(remote.target, { timeoutMs });
      return cluster
        .function(model, { timeoutMs })(fetches, { feeds, targets })
        .finally(() => cluster.close());
    },
  };
}
