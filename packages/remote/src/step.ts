// One run, as the fields of its request and the tensors of its response.
import { randomBytes } from 'node:crypto';
import {
  type Graph,
  type GraphTensor,
  type Operation,
  tensorFromProto,
  tensorToProto,
} from '@tensorweave/graph-core';
import { type MessageInit, type RunStepRequest, type RunStepResponse, toInt64 } from '@tensorweave/protos';
import { checkFeed, resolveRequest, type SessionRunOptions, type TensorRef } from '@tensorweave/runtime';
import { errorAt, type Tensor, TensorweaveError } from '@tensorweave/tensor';

function checkTransferable({ name, dtype }: GraphTensor): void {
  if (!/^(resource|variant)/.test(dtype)) return;
  throw new TensorweaveError(
    'UNIMPLEMENTED',
    `"${name}" is a ${dtype} tensor, which cannot be fed to or fetched from a cluster; use an op that reads what it holds`,
  );
}

export class Step {
  /** The ops that the request names. */
  readonly operations: readonly Operation[];
  readonly #feeds: ReadonlyMap<string, Tensor>;
  readonly #fetches: readonly string[];
  /** TensorFlow takes each once, and none that is fed. */
  readonly #remoteFetches: readonly string[];
  readonly #targets: readonly string[];

  /** Checks the names and the values as a local session does. */
  constructor(graph: Graph, fetches: readonly TensorRef[], { feeds = {}, targets = [] }: SessionRunOptions) {
    const given = feeds instanceof Map ? [...feeds] : Object.entries(feeds);
    const request = resolveRequest(graph, { feeds: given.map(([ref]) => ref), fetches, targets });
    const tensors = request.feeds.concat(request.fetches);
    tensors.forEach(checkTransferable);
    this.operations = tensors.map(({ op }) => op).concat(request.targets);
    this.#feeds = new Map(request.feeds.map((feed, i) => [feed.name, checkFeed(feed, given[i][1])]));
    this.#fetches = request.fetches.map(({ name }) => name);
    this.#remoteFetches = [...new Set(this.#fetches)].filter((name) => !this.#feeds.has(name));
    this.#targets = [...new Set(request.targets)].map(({ name }) => name);
  }

  /** Whether there is nothing for the cluster to do. */
  get isEmpty(): boolean {
    return this.#remoteFetches.length + this.#targets.length === 0;
  }

  toRequest(): MessageInit<RunStepRequest> {
    return {
      feed: [...this.#feeds].map(([name, value]) => ({ name, tensor: tensorToProto(value) })),
      fetch: this.#remoteFetches,
      target: this.#targets,
      storeErrorsInResponseBody: true,
      // Should a proxy repeat the request, TensorFlow knows it by this and refuses it.
      requestId: toInt64(randomBytes(8).readBigInt64LE()),
    };
  }

  /** A value for each fetch. */
  results(fetched: RunStepResponse['tensor']): Tensor[] {
    const protos = new Map(fetched.map(({ name, tensor }) => [name, tensor]));
    const values = new Map(this.#feeds);
    for (const name of this.#remoteFetches) {
      const proto = protos.get(name);
      if (!proto) throw new TensorweaveError('INTERNAL', `the response lacks "${name}"`);
      try {
        values.set(name, tensorFromProto(proto));
      } catch (cause) {
        throw errorAt(`fetch "${name}"`, cause);
      }
    }
    return this.#fetches.map((name) => values.get(name) as Tensor);
  }
}
