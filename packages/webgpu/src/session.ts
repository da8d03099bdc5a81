// A session on the GPU: the runtime's own session, with plans that the asynchronous linker joins.
import type { Graph, GraphTensor } from '@tensorweave/graph-core';
import type { AsyncSession } from '@tensorweave/model-io';
import { BareSession, checkLive, foldWithKernels, type Request, type Runner } from '@tensorweave/runtime';
import { invalidArgument, type Tensor, TensorweaveError } from '@tensorweave/tensor';
import type { CallOptions } from '@tensorweave/unified-api';
import { type PlanOptions, type Queue, workOf } from './queue.js';

/** A variable's value may be only on the device, so no variable may be shared with code outside the session. */
function checkNoHandle(tensors: readonly GraphTensor[]): void {
  const handle = tensors.find(({ dtype }) => dtype === 'resource');
  if (!handle) return;
  throw invalidArgument(
    `"${handle.name}" stands for a variable or table, which cannot enter or leave a session on a GPU. ` +
      'Create the variable inside withGraph and fetch its value, or use gpu.function, which sends those that it needs',
  );
}

class QueuedSession extends BareSession {
  #checkedVersion = -1;

  constructor(
    private readonly queue: Queue,
    graph: Graph,
    settings: ReturnType<Queue['settingsFor']>,
  ) {
    super(graph, ...settings);
    foldWithKernels(graph);
  }

  /** Gives a promise, which `run` passes on. */
  protected override execute(
    runner: Runner,
    inputs: Tensor[],
    request: Request,
    options: CallOptions = {},
  ): never {
    const { graph } = this;
    checkNoHandle([...request.feeds, ...request.fetches]);
    if (this.#checkedVersion !== graph.version)
      checkNoHandle(graph.operations.flatMap((op) => (op.is('Const') ? op.outputs : [])));
    this.#checkedVersion = graph.version;
    const work = workOf(runner, inputs);
    return this.queue.run(options, async (run) => checkLive([...(await work(run))], request)) as never;
  }
}

export function sessionOn(queue: Queue, graph: Graph, options: PlanOptions): AsyncSession {
  const owner = { isDisposed: false };
  let session: BareSession | undefined = new QueuedSession(queue, graph, queue.settingsFor(owner, options));
  function dispose(): void {
    session = undefined;
    queue.release(owner);
  }
  return {
    graph,
    async run(fetches, runOptions) {
      if (!session) throw new TensorweaveError('FAILED_PRECONDITION', 'the session has been disposed');
      return session.run(fetches, runOptions);
    },
    dispose,
    [Symbol.dispose]: dispose,
  };
}
