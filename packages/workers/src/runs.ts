// The calls of one model or session. Those that only read are spread over the workers, and the others take turns.
import type { Graph } from '@tensorweave/graph-core';
import type { ModelRunOptions } from '@tensorweave/model-io';
import type { SessionRunOptions, TargetRef } from '@tensorweave/runtime';
import { checkNotNull, describe, invalidArgument, type Tensor, TensorweaveError } from '@tensorweave/tensor';
import type { CallOptions } from '@tensorweave/unified-api';
import { type Method, type Request, request, resultOf } from './protocol.js';
import type { Resident } from './resident.js';
import type { Choose, Scheduler } from './scheduler.js';
import type { Thread } from './thread.js';
import type { Ticket } from './ticket.js';
import type { RunNames } from './worker/store.js';

const MAX_REMEMBERED_RUNS = 256;

/** How a call comes by a thread that has the model or graph. */
export interface Route {
  readonly choose: Choose;
  /** Differs with each edit of the graph. */
  readonly version?: number;
  install?(thread: Thread): Promise<void>;
}

function namesOf(refs: readonly TargetRef[], what: string, graph: Graph | undefined): string[] {
  if (!Array.isArray(refs)) throw invalidArgument(`${what} must be an array, got ${describe(refs)}`);
  return refs.map((ref: TargetRef) => {
    if (typeof ref === 'string') return ref;
    if (typeof ref?.name !== 'string')
      throw invalidArgument(`expected a tensor or op of the graph, or its name, got ${describe(ref)}`);
    if (graph && ('op' in ref ? ref.op : ref).graph !== graph)
      throw invalidArgument(`"${ref.name}" belongs to another graph`);
    return ref.name;
  });
}

export class Runs {
  /** Whether a run changes state, by its names. Only a worker has a model's graph, so each is asked of one once. */
  readonly #writes = new Map<string, boolean>();
  #isDisposed = false;
  #isDropped = false;

  constructor(
    private readonly scheduler: Scheduler,
    private readonly resident: Resident,
    private readonly kind: 'model' | 'session',
  ) {}

  /** As `Session.run`. `graph` is the one that the tensors and ops must belong to. */
  run(
    fetches: readonly TargetRef[],
    options: (ModelRunOptions | SessionRunOptions) & CallOptions,
    routeNow: () => Route,
    graph?: Graph,
  ): Promise<Tensor[]> {
    return this.scheduler.accept(options, (ticket) => {
      const { feeds = {}, targets = [] } = options;
      const fed = feeds instanceof Map ? [...feeds] : Object.entries(checkNotNull(feeds, 'feeds'));
      const names: RunNames = {
        id: this.resident.id,
        feeds: namesOf(
          fed.map(([ref]) => ref),
          'feeds',
          graph,
        ),
        fetches: namesOf(fetches, 'fetches', graph),
        targets: namesOf(targets, 'targets', graph),
      };
      const route = routeNow();
      const run = request('run', { ...names, values: fed.map(([, value]) => value) });
      return this.submit(run, ticket, route, () => this.#changesState(names, ticket, route));
    });
  }

  /** Calls take their turns in the order of their arrival, even while it is still being asked whether one writes. */
  async submit<Name extends Method>(
    call: Request<Name>,
    ticket: Ticket,
    route: Route,
    changesState: () => boolean | Promise<boolean>,
  ) {
    if (this.#isDisposed)
      throw new TensorweaveError('FAILED_PRECONDITION', `the ${this.kind} has been disposed`);
    const { order } = this.scheduler;
    const { reply } = await order.run([this], 'writes', async () => {
      const writes = await changesState();
      const send = () => this.#send(call, ticket, route, writes);
      return { reply: order.run([this.resident], writes ? 'writes' : 'reads', send) };
    });
    return resultOf(await reply);
  }

  /** The calls that were made before it still run. */
  dispose(): void {
    this.#isDisposed = true;
    const { scheduler, resident } = this;
    const drop = async (): Promise<void> => {
      this.#isDropped = true;
      scheduler.drop(resident.id);
    };
    scheduler.order.run([this], 'writes', () => scheduler.order.run([resident], 'writes', drop));
  }

  /** Whether it is disposed, and its last call has ended. */
  get isDropped(): boolean {
    return this.#isDropped;
  }

  #send<Name extends Method>(call: Request<Name>, ticket: Ticket, route: Route, writes: boolean) {
    return this.scheduler.withThread(route.choose, ticket, async (thread) => {
      await route.install?.(thread);
      const reply = await thread.send(call, ticket);
      // A call that failed may have got part of the way.
      if (writes) this.resident.changedOn(thread);
      return reply;
    });
  }

  async #changesState(names: RunNames, ticket: Ticket, route: Route): Promise<boolean> {
    const key = JSON.stringify([route.version, names]);
    let writes = this.#writes.get(key);
    if (writes !== undefined) return writes;
    // The question takes a reader's turn: an earlier write, as it ends, would drop the replica that is being asked.
    const ask = () => this.#send(request('changesState', names), ticket, route, false);
    writes = resultOf(await this.scheduler.order.run([this.resident], 'reads', ask));
    if (this.#writes.size >= MAX_REMEMBERED_RUNS) this.#writes.clear();
    this.#writes.set(key, writes);
    return writes;
  }
}
