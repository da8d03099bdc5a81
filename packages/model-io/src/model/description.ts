// One graph of a model file, with its tags and signatures, and without its variables' values.
import { currentName, type Graph } from '@tensorweave/graph-core';
import type { KernelRegistry } from '@tensorweave/kernels';
import type { GraphDef } from '@tensorweave/protos';
import { findMissingKernels } from '@tensorweave/runtime';
import { errorAt } from '@tensorweave/tensor';
import { listNames, notFound } from '../errors.js';
import type { ModelFormat } from '../formats/format.js';
import type { StandardModel } from '../formats/standard-format.js';
import { DEFAULT_SIGNATURE } from '../names.js';
import {
  dictionary,
  inferSignature,
  renamedSpecs,
  requestOf,
  type SignatureSpec,
  signatureSpec,
} from './signature-spec.js';

/** What can be known of a model without loading its variables. */
export interface ModelDescription {
  readonly format: ModelFormat;
  /** Empty except in a SavedModel. */
  readonly tags: readonly string[];
  /** The version of TensorFlow that wrote the model, if it says. */
  readonly tensorflowVersion: string | undefined;
  readonly graph: Graph;
  /** A frozen graph gets one, `serving_default`, from its placeholders to the tensors that nothing reads. */
  readonly signatureSpecs: Readonly<Record<string, SignatureSpec>>;
  /** The ops that a signature needs and that have no kernel, sorted. */
  missingOps(signature: string): string[];
}

export class Description implements ModelDescription {
  #graph: Graph | undefined;
  #importedVersion = 0;
  /** The graph's version at which `#signatureSpecs` named its tensors. */
  #namesVersion = 0;
  #signatureSpecs: Readonly<Record<string, SignatureSpec>> | undefined;

  constructor(
    readonly imported: StandardModel,
    readonly format: ModelFormat,
    /** The file that it came from, for messages. */
    readonly fileName: string,
    readonly kernels: KernelRegistry,
  ) {}

  get tags(): readonly string[] {
    return this.imported.metaGraphDef?.metaInfoDef?.tags ?? [];
  }

  get tensorflowVersion(): string | undefined {
    return this.imported.metaGraphDef?.metaInfoDef?.tensorflowVersion || undefined;
  }

  get graph(): Graph {
    if (this.#graph) return this.#graph;
    this.#graph = this.#reading(() => this.imported.graph);
    this.#importedVersion = this.#graph.version;
    return this.#graph;
  }

  /** The message that the graph was imported from; undefined if there is none, or the graph has been edited since. */
  get graphDef(): GraphDef | undefined {
    return (this.graph.version === this.#importedVersion && this.imported.graphDef) || undefined;
  }

  get signatureSpecs(): Readonly<Record<string, SignatureSpec>> {
    const { graph } = this;
    this.#signatureSpecs ??= this.#reading(() =>
      dictionary(this.#readSignatures(graph).map((spec) => [spec.name, spec])),
    );
    if (graph.builtIndex && this.#namesVersion !== graph.version) {
      this.#signatureSpecs = renamedSpecs(this.#signatureSpecs, (name) =>
        currentName(graph, name, this.#namesVersion),
      );
      this.#namesVersion = graph.version;
    }
    return this.#signatureSpecs;
  }

  getSignatureSpec(name: string): SignatureSpec {
    const spec = this.signatureSpecs[name];
    if (spec) return spec;
    throw notFound(
      `the model has no signature "${name}"; it has ${listNames(Object.keys(this.signatureSpecs))}`,
    );
  }

  missingOps(signature: string): string[] {
    return findMissingKernels(
      this.graph,
      requestOf(this.getSignatureSpec(signature), this.graph),
      this.kernels,
    );
  }

  #readSignatures(graph: Graph): SignatureSpec[] {
    const own = this.imported.signatures;
    // One that is inferred now has the names of now.
    if (!own) this.#namesVersion = graph.version;
    const signatures = own ?? { [DEFAULT_SIGNATURE]: inferSignature(graph) };
    return Object.entries(signatures).flatMap(([name, given]) => (given ? signatureSpec(name, given) : []));
  }

  #reading<Result>(read: () => Result): Result {
    try {
      return read();
    } catch (cause) {
      throw errorAt(this.fileName, cause, { fallback: 'INVALID_ARGUMENT' });
    }
  }
}
