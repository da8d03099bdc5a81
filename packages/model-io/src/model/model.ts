// A loaded model, as its user sees it.
import type { Graph } from '@tensorweave/graph-core';
import type { SessionRunOptions, TensorRef } from '@tensorweave/runtime';
import type { Tensor } from '@tensorweave/tensor';
import type { ModelFormat } from '../formats/detect.js';
import type { Instance } from './instance.js';
import type { ModelDescription } from './meta-graph.js';
import { createSignature, type Signature } from './signature.js';
import { dictionary, requestOf, type SignatureSpec } from './signature-spec.js';

/** What `loadModel` gives. Its variables and tables keep their state from call to call. */
export class Model implements ModelDescription {
  readonly format: ModelFormat;
  readonly tags: readonly string[];
  readonly tensorflowVersion: string | undefined;
  readonly graph: Graph;
  readonly #instance: Instance;
  #signatures: Readonly<Record<string, Signature>> | undefined;

  /** @internal */
  constructor(instance: Instance) {
    const { metaGraph } = instance;
    this.format = metaGraph.format;
    this.tags = metaGraph.tags;
    this.tensorflowVersion = metaGraph.tensorflowVersion;
    this.graph = metaGraph.graph;
    this.#instance = instance;
  }

  get signatureSpecs(): Readonly<Record<string, SignatureSpec>> {
    return this.#instance.metaGraph.signatureSpecs;
  }

  /** @example const { probabilities } = model.signatures.serving_default({ image }); */
  get signatures(): Readonly<Record<string, Signature>> {
    this.#signatures ??= dictionary(
      Object.entries(this.signatureSpecs).map(([name, spec]) => [
        name,
        createSignature(spec, this.graph, (request) => this.#instance.prepare(request)),
      ]),
    );
    return this.#signatures;
  }

  /**
   * Runs any part of the graph, as `Session.run` does.
   *
   * @example const [y] = model.run(['y:0'], { feeds: { 'x:0': x }, timeoutMs: 1000 });
   */
  run(fetches: readonly TensorRef[], options?: SessionRunOptions): Tensor[] {
    return this.#instance.run(fetches, options);
  }

  missingOps(signature: string): string[] {
    return this.#instance.missingOps(
      requestOf(this.#instance.metaGraph.getSignatureSpec(signature), this.graph),
    );
  }

  /** Frees the model's memory now, without waiting for the garbage collector. It cannot run afterwards. */
  dispose(): void {
    this.#instance.session.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}
