// Keeps local variables and tables on a cluster: sends each when it is new or was assigned, and reads it back.
import type { Graph, GraphTensor, Operation } from '@tensorweave/graph-core';
import { dtypeSize, type Tensor } from '@tensorweave/tensor';
import { DEFAULT_TIMEOUT_MS, type Deadline } from './deadline.js';
import type { RemoteSession } from './session.js';
import { type State, stateOf } from './state.js';

/** State goes in steps of about this size, since a message holds under 2 GiB. */
const MAX_STEP_BYTES = 2 ** 28;

/** A variable or table on one device. */
interface Copy {
  readonly handle: GraphTensor;
  /** The op that brings it up to date. */
  readonly write: Operation;
  /** What it holds, or will once `written` resolves: the state's token, or for a replica the mirror's revision. */
  holds?: number | undefined;
  written?: Promise<unknown>;
}

/** A local resource on the cluster: the copy that counts, and replicas of it for functions that only read. */
export class Mirror {
  readonly home: Copy;
  readonly placeholders: readonly GraphTensor[];
  readonly reads: readonly GraphTensor[];
  /** Rises whenever `home` may have changed. */
  revision = 0;
  readonly #replicas = new Map<string, Copy>();

  constructor(
    private readonly graph: Graph,
    readonly state: State,
    private readonly device: string,
  ) {
    this.placeholders = state.dtypes.map(
      (dtype) => graph.createOp('Placeholder', [], { name: 'content', attrs: { dtype } }).outputs[0],
    );
    this.home = this.#copyOn(device, this.placeholders);
    this.reads = state.read(this.home.handle);
  }

  replicaOn(device: string): Copy {
    if (device === this.device) return this.home;
    const replica = this.#replicas.get(device) ?? this.#copyOn(device, this.reads);
    this.#replicas.set(device, replica);
    return replica;
  }

  get localBytes(): number {
    return this.state.token() === undefined
      ? 0
      : this.state.get().reduce((sum, part) => sum + bytesIn(part), 0);
  }

  #copyOn(device: string, content: readonly GraphTensor[]): Copy {
    const { graph, state } = this;
    // TensorFlow's messages then show the user's name, and the scope makes it unique.
    return graph.nameScope(`state/${state.name.replace(/[^\w./-]|\/$/g, '_') || 'unnamed'}`, (scope) => {
      const handle = graph.device(device, () => state.declare(graph, scope.slice(0, -1)));
      return { handle, write: state.write(handle, content) };
    });
  }
}

function bytesIn({ dtype, size, values }: Tensor): number {
  if (dtype !== 'string') return size * dtypeSize(dtype);
  return (values as Uint8Array[]).reduce((sum, { length }) => sum + length, size);
}

function inSteps(mirrors: readonly Mirror[]): Mirror[][] {
  const steps: Mirror[][] = [];
  let bytes = Infinity;
  for (const mirror of mirrors) {
    const { localBytes } = mirror;
    bytes += localBytes;
    if (bytes > MAX_STEP_BYTES) {
      steps.push([]);
      bytes = localBytes;
    }
    steps[steps.length - 1].push(mirror);
  }
  return steps;
}

export class Mirrors {
  readonly #byResource = new Map<object, Mirror>();

  constructor(private readonly session: RemoteSession) {}

  get all(): Mirror[] {
    return [...this.#byResource.values()];
  }

  find(resource: object): Mirror | undefined {
    return this.#byResource.get(resource);
  }

  /** `device` matters only the first time. */
  of(resource: object, device: string): Mirror {
    const mirror = this.find(resource) ?? new Mirror(this.session.graph, stateOf(resource), device);
    this.#byResource.set(resource, mirror);
    return mirror;
  }

  /** Sends the local content of those that are new, or were assigned locally since. */
  push(mirrors: readonly Mirror[]): Promise<unknown> {
    for (const step of inSteps(mirrors.filter(({ home, state }) => home.holds !== state.token()))) {
      const feeds = new Map<GraphTensor, Tensor>();
      for (const mirror of step) {
        for (const [i, part] of mirror.state.get().entries()) feeds.set(mirror.placeholders[i], part);
        mirror.revision++;
      }
      this.#write(new Map(step.map(({ home, state }) => [home, state.token()])), feeds);
    }
    return Promise.all(mirrors.map(({ home }) => home.written));
  }

  /** Brings their replicas on a device up to date, from task to task. */
  replicate(mirrors: readonly Mirror[], device: string): Promise<unknown> {
    const stale = mirrors.filter((mirror) => {
      const replica = mirror.replicaOn(device);
      return replica !== mirror.home && replica.holds !== mirror.revision;
    });
    if (stale.length > 0) {
      const sources = stale.map(({ home }) => home);
      this.#write(
        new Map(stale.map((mirror) => [mirror.replicaOn(device), mirror.revision])),
        undefined,
        sources,
      );
    }
    return Promise.all(mirrors.map((mirror) => mirror.replicaOn(device).written));
  }

  /** Gives the local resources the content that they have on the cluster. If it fails, none has changed. */
  async pull(mirrors: readonly Mirror[], deadline: Deadline): Promise<void> {
    const pushed = this.push(mirrors);
    const tokens = new Map(mirrors.map((mirror) => [mirror, mirror.state.token()]));
    await deadline.race(pushed);
    const contents = new Map<Mirror, Tensor[]>();
    for (const step of inSteps(mirrors)) {
      const values = await this.session.run(
        step.flatMap(({ reads }) => reads),
        deadline.rest,
      );
      for (const mirror of step) contents.set(mirror, values.splice(0, mirror.reads.length));
    }
    for (const [mirror, content] of contents) {
      // A local assignment made meanwhile is the newer.
      if (mirror.state.token() !== tokens.get(mirror)) continue;
      mirror.state.set(content);
      mirror.home.holds = mirror.state.token();
    }
  }

  /** It waits for earlier writes to these copies and to `sources`. Calls share it, so it has the deadline of none. */
  #write(
    updates: ReadonlyMap<Copy, Copy['holds']>,
    feeds: ReadonlyMap<GraphTensor, Tensor> | undefined,
    sources: readonly Copy[] = [],
  ): void {
    const copies = [...updates.keys()];
    const written = Promise.allSettled(copies.concat(sources).map((copy) => copy.written)).then(() =>
      this.session.run([], {
        feeds,
        targets: copies.map(({ write }) => write),
        timeoutMs: DEFAULT_TIMEOUT_MS,
      }),
    );
    for (const [copy, holds] of updates) Object.assign(copy, { holds, written });
    written.catch(() => {
      for (const copy of copies) if (copy.written === written) copy.holds = undefined;
    });
  }
}
