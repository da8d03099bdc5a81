// Keeps local variables and tables on a cluster: sends each when it is new or was assigned, and reads it back.
import type { Graph, GraphTensor, Operation } from '@tensorweave/graph-core';
import { dtypeSize, type Tensor } from '@tensorweave/tensor';
import { type Deadline, Mirror, Mirrors, stateOf, type Variable } from '@tensorweave/unified-api';
import { DEFAULT_TIMEOUT_MS, type RemoteSession } from './session.js';
import { opsOf } from './state.js';

/** State goes in steps of about this size, since a message holds under 2 GiB. */
const MAX_STEP_BYTES = 2 ** 28;

/** A variable or table on one device. */
interface Copy {
  readonly handle: GraphTensor;
  /** The op that brings it up to date. */
  readonly write: Operation;
  /** For a replica, the mirror's revision that it holds, or will once `written` resolves. */
  holds?: number | undefined;
  written?: Promise<unknown>;
}

/** A local resource on the cluster: the copy that counts, and replicas of it for functions that only read. */
class ClusterMirror extends Mirror {
  readonly home: Copy;
  readonly placeholders: readonly GraphTensor[];
  readonly reads: readonly GraphTensor[];
  /** Rises whenever `home` may have changed. */
  revision = 0;
  readonly #replicas = new Map<string, Copy>();

  constructor(
    private readonly graph: Graph,
    resource: object,
    private readonly device: string,
  ) {
    super(stateOf(resource, 'to a cluster'));
    this.placeholders = this.state.dtypes.map(
      (dtype) => graph.createOp('Placeholder', [], { name: 'content', attrs: { dtype } }).outputs[0],
    );
    this.home = this.#copyOn(device, this.placeholders);
    this.reads = opsOf(this.state).read(this.home.handle);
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
    const ops = opsOf(state);
    // TensorFlow's messages then show the user's name, and the scope makes it unique.
    return graph.nameScope(
      `state/${state.resource.name.replace(/[^\w./-]|\/$/g, '_') || 'unnamed'}`,
      (scope) => {
        const handle = graph.device(device, () => ops.declare(graph, scope.slice(0, -1)));
        return { handle, write: ops.write(handle, content) };
      },
    );
  }
}

function bytesIn({ dtype, size, values }: Tensor): number {
  if (dtype !== 'string') return size * dtypeSize(dtype);
  return (values as Uint8Array[]).reduce((sum, { length }) => sum + length, size);
}

function inSteps(mirrors: readonly ClusterMirror[]): ClusterMirror[][] {
  const steps: ClusterMirror[][] = [];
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

export class ClusterMirrors {
  readonly #mirrors = new Mirrors<ClusterMirror>();

  constructor(private readonly session: RemoteSession) {}

  /** `device` matters only the first time. */
  of(handle: Tensor, device: string): ClusterMirror {
    return this.#mirrors.of(handle, (resource) => new ClusterMirror(this.session.graph, resource, device));
  }

  /** Sends the local content of those that are new, or were assigned locally since. */
  push(mirrors: readonly ClusterMirror[]): Promise<unknown> {
    for (const step of inSteps(mirrors.filter(({ isStale }) => isStale))) {
      const feeds = new Map<GraphTensor, Tensor>();
      for (const mirror of step) {
        for (const [i, part] of mirror.push().entries()) feeds.set(mirror.placeholders[i], part);
        mirror.revision++;
      }
      this.#write(new Map(step.map((mirror) => [mirror.home, () => mirror.invalidate()])), feeds);
    }
    return Promise.all(mirrors.map(({ home }) => home.written));
  }

  /** Brings their replicas on a device up to date, from task to task. */
  replicate(mirrors: readonly ClusterMirror[], device: string): Promise<unknown> {
    const updates = new Map<Copy, () => void>();
    const sources: Copy[] = [];
    for (const mirror of mirrors) {
      const replica = mirror.replicaOn(device);
      if (replica === mirror.home || replica.holds === mirror.revision) continue;
      replica.holds = mirror.revision;
      updates.set(replica, () => {
        replica.holds = undefined;
      });
      sources.push(mirror.home);
    }
    if (updates.size > 0) this.#write(updates, undefined, sources);
    return Promise.all(mirrors.map((mirror) => mirror.replicaOn(device).written));
  }

  /** Gives the local resources the content that they have on the cluster. If it fails, none has changed. */
  async pull(variables: readonly Variable[] | undefined, deadline: Deadline): Promise<void> {
    const mirrors = this.#mirrors.toPull(variables);
    const pushed = this.push(mirrors);
    const ends = mirrors.map((mirror) => mirror.beginPull());
    await deadline.race(pushed);
    const contents: Tensor[][] = [];
    for (const step of inSteps(mirrors)) {
      const values = await this.session.run(
        step.flatMap(({ reads }) => reads),
        deadline.rest,
      );
      for (const { reads } of step) contents.push(values.splice(0, reads.length));
    }
    for (const [i, end] of ends.entries()) end(contents[i]);
  }

  /**
   * Each copy comes with what marks it stale again if the write fails. The write waits for earlier ones to these copies
   * and to `sources`. Calls share it, so it has the deadline of none.
   */
  #write(
    updates: ReadonlyMap<Copy, () => void>,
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
    for (const copy of copies) copy.written = written;
    written.catch(() => {
      for (const [copy, invalidate] of updates) if (copy.written === written) invalidate();
    });
  }
}
