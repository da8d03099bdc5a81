// Traced functions on a pool, and the local variables and tables that go with them.
import { exportGraphDef, Graph, type GraphFunction, memoizeByFunction } from '@tensorweave/graph-core';
import type { Tensor } from '@tensorweave/tensor';
import {
  type CallOptions,
  hasOwnState,
  Mirrors,
  onlyReads,
  operationsUnder,
  type ValueCall,
  type Variable,
} from '@tensorweave/unified-api';
import { PooledMirror } from './mirror.js';
import { type Request, request, resultOf } from './protocol.js';
import { Resident } from './resident.js';
import type { Scheduler } from './scheduler.js';
import type { Thread } from './thread.js';
import type { Ticket } from './ticket.js';

interface Trace {
  readonly resident: Resident;
  readonly name: string;
  /** A library with the function and its callees. */
  readonly graphDef: Uint8Array;
  /** Whether its own ops remember anything between calls, as seeded random ops do. */
  readonly hasOwnState: boolean;
}

export class Functions {
  readonly #mirrors = new Mirrors<PooledMirror>();
  readonly #traceOf = memoizeByFunction((fn) => this.#export(fn));

  constructor(private readonly scheduler: Scheduler) {}

  call({ graphFunction, inputs }: ValueCall<unknown>, options: CallOptions): Promise<Tensor[]> {
    const { scheduler } = this;
    return scheduler.accept(options, (ticket) => {
      const trace = this.#traceOf(graphFunction);
      const mirrorOfInput = inputs.map((input) =>
        input.dtype === 'resource'
          ? this.#mirrors.of(input, (resource) => new PooledMirror(scheduler, resource))
          : undefined,
      );
      const call = request('callFunction', {
        id: trace.resident.id,
        inputs: inputs.map((input, i) => mirrorOfInput[i]?.resident.id ?? input),
      });
      const mirrors = [...new Set(mirrorOfInput.filter((mirror) => mirror !== undefined))];
      for (const mirror of mirrors) mirror.noteAssignment();
      const writes = trace.hasOwnState || !onlyReads(graphFunction);
      const state = trace.hasOwnState ? [trace, ...mirrors] : mirrors;
      return scheduler.order.run(state, writes ? 'writes' : 'reads', () =>
        this.#run(call, trace, mirrors, ticket),
      );
    });
  }

  /** It takes its turn after the calls that were made before it. If it fails, no variable has changed. */
  pull(variables: readonly Variable[] | undefined, options: CallOptions): Promise<void> {
    return this.scheduler.accept(options, (ticket) => {
      const mirrors = this.#mirrors.toPull(variables).filter(({ isStale }) => !isStale);
      const ends = mirrors.map((mirror) => mirror.beginPull());
      return this.scheduler.order.run(mirrors, 'writes', async () => {
        await this.#collect(mirrors, undefined, ticket);
        ticket.check();
        for (const [i, mirror] of mirrors.entries()) mirror.deliver(ends[i]);
      });
    });
  }

  #export(fn: GraphFunction): Trace {
    const library = new Graph({ ops: fn.graph.ops, shapes: fn.graph.shapes });
    library.addFunction(fn);
    return {
      resident: new Resident(this.scheduler, `the random ops of "${fn.name}"`, 'Trace it again'),
      name: fn.name,
      graphDef: exportGraphDef(library),
      hasOwnState: operationsUnder(fn.graph.operations).some(hasOwnState),
    };
  }

  async #run(
    call: Request<'callFunction'>,
    trace: Trace,
    mirrors: readonly PooledMirror[],
    ticket: Ticket,
  ): Promise<Tensor[]> {
    // The call goes to its state. If that is on several workers, the rest comes to the first.
    const anchor = (): Resident =>
      [trace, ...mirrors].find(({ resident }) => resident.owner)?.resident ?? trace.resident;
    await this.#collect(mirrors, anchor().owner, ticket);
    const reply = await this.scheduler.withThread(
      (idle) => anchor().choose(idle),
      ticket,
      async (thread) => {
        await install(thread, trace, mirrors);
        const reply = await thread.send(call, ticket);
        const changed = new Set(reply.changed);
        for (const mirror of mirrors) if (changed.has(mirror.resident.id)) mirror.changedOn(thread);
        if (trace.hasOwnState) trace.resident.changedOn(thread);
        return reply;
      },
    );
    return resultOf(reply);
  }

  /** Fetches the content of those that have an owner, unless that is `except`. */
  async #collect(
    mirrors: readonly PooledMirror[],
    except: Thread | undefined,
    ticket: Ticket,
  ): Promise<void> {
    for (const owner of new Set(mirrors.map(({ resident }) => resident.owner))) {
      if (!owner || owner === except) continue;
      // Another reader may collect them first.
      const owned = (): PooledMirror[] => mirrors.filter(({ resident }) => resident.owner === owner);
      const choose = (idle: readonly Thread[]): Thread | undefined => {
        const [first] = owned();
        return first ? first.resident.choose(idle) : idle[0];
      };
      await this.scheduler.withThread(choose, ticket, async (thread) => {
        const wanted = owned();
        const contents = resultOf(
          await thread.send(
            request(
              'getStates',
              wanted.map(({ resident }) => resident.id),
            ),
          ),
        );
        for (const [i, mirror] of wanted.entries()) mirror.collected(contents[i]);
      });
    }
  }
}

async function install(
  thread: Thread,
  { resident, name, graphDef }: Trace,
  mirrors: readonly PooledMirror[],
): Promise<void> {
  if (!thread.holds.has(resident.id)) {
    resultOf(await thread.send(request('setFunction', { id: resident.id, name, graphDef })));
    thread.holds.set(resident.id, 0);
  }
  const stale = mirrors.filter(({ resident, version }) => thread.holds.get(resident.id) !== version);
  if (stale.length === 0) return;
  resultOf(
    await thread.send(
      request(
        'setStates',
        stale.map((mirror) => mirror.portable()),
      ),
    ),
  );
  for (const { resident, version } of stale) thread.holds.set(resident.id, version);
}
