// One graph of a model file, with its tags and signatures, and without its variables' values.
import { type Graph, type GraphOptions, importMetaGraph } from '@tensorweave/graph-core';
import type { KernelRegistry } from '@tensorweave/kernels';
import type { MetaGraphDef } from '@tensorweave/protos';
import { findMissingOps, foldWithKernels } from '@tensorweave/runtime';
import { errorAt, invalidArgument } from '@tensorweave/tensor';
import { dataLoss, listNames, notFound } from '../errors.js';
import type { ModelFormat } from '../formats/detect.js';
import { DEFAULT_SIGNATURE, LOADER_SIGNATURE_PREFIX, SERVE_TAG } from '../names.js';
import {
  dictionary,
  inferSignatureSpec,
  requestOf,
  type SignatureSpec,
  signatureSpec,
} from './signature-spec.js';

export interface GraphLoadOptions extends GraphOptions {
  /** Chooses among a SavedModel's graphs. Default: the only one, or the one tagged `serve`. */
  readonly tags?: readonly string[] | string;
  /** Whether the shapes recorded in the file count as declared. Default: true. */
  readonly useOutputShapes?: boolean;
}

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

export class MetaGraph implements ModelDescription {
  #graph: Graph | undefined;
  #importedVersion = 0;
  #signatureSpecs: Readonly<Record<string, SignatureSpec>> | undefined;

  constructor(
    readonly def: MetaGraphDef,
    readonly format: ModelFormat,
    /** The file that it came from, for messages. */
    readonly fileName: string,
    private readonly options: GraphLoadOptions,
    readonly kernels: KernelRegistry,
  ) {}

  get tags(): readonly string[] {
    return this.def.metaInfoDef?.tags ?? [];
  }

  get tensorflowVersion(): string | undefined {
    return this.def.metaInfoDef?.tensorflowVersion || undefined;
  }

  get graph(): Graph {
    const { ops, shapes, requireShapeInferenceFns, evaluator, useOutputShapes } = this.options;
    if (this.#graph) return this.#graph;
    this.#graph = this.#reading(() =>
      foldWithKernels(
        importMetaGraph(this.def, { ops, shapes, requireShapeInferenceFns, evaluator, useOutputShapes }),
      ),
    );
    this.#importedVersion = this.#graph.version;
    return this.#graph;
  }

  /** Whether the graph is no longer the one in `def`. */
  get isEdited(): boolean {
    return this.graph.version !== this.#importedVersion;
  }

  get signatureSpecs(): Readonly<Record<string, SignatureSpec>> {
    const { graph } = this;
    this.#signatureSpecs ??= this.#reading(() =>
      dictionary(this.#readSignatures(graph).map((spec) => [spec.name, spec])),
    );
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
    return findMissingOps(this.graph, requestOf(this.getSignatureSpec(signature), this.graph), this.kernels);
  }

  #readSignatures(graph: Graph): SignatureSpec[] {
    const specs = Object.entries(this.def.signatureDef)
      .filter(([name]) => !name.startsWith(LOADER_SIGNATURE_PREFIX))
      .map(([name, def]) => signatureSpec(name, def, graph));
    const isFrozen = this.format === 'graph-def' || this.format === 'tfjs';
    const inferred =
      isFrozen && specs.length === 0 ? inferSignatureSpec(DEFAULT_SIGNATURE, graph) : undefined;
    return inferred ? [inferred] : specs;
  }

  #reading<Result>(read: () => Result): Result {
    try {
      return read();
    } catch (cause) {
      throw errorAt(this.fileName, cause, { fallback: 'INVALID_ARGUMENT' });
    }
  }
}

export function chooseMetaGraph(
  all: readonly MetaGraph[],
  fileName: string,
  tags: GraphLoadOptions['tags'],
): MetaGraph {
  if (all.length === 0) throw dataLoss(`${fileName} is truncated, or is not a model: it has no graph`);
  if (tags !== undefined && typeof tags !== 'string' && !Array.isArray(tags)) {
    throw invalidArgument(`tags must be an array of strings, got ${String(tags)}`);
  }
  const keyOf = (set: readonly string[]): string => JSON.stringify([...new Set(set)].sort());
  const tagged = (set: readonly string[]): MetaGraph | undefined =>
    all.find((one) => keyOf(one.tags) === keyOf(set));
  const wanted = typeof tags === 'string' ? tags.split(',') : tags;
  // A TensorFlow Hub module's graph for inference is the one with no tags.
  const byDefault = (): MetaGraph | undefined =>
    all.length === 1 ? all[0] : (tagged([SERVE_TAG]) ?? tagged([]));
  const chosen = wanted && all[0].format === 'saved-model' ? tagged(wanted) : byDefault();
  if (chosen) return chosen;
  const choices = all.map((one) => keyOf(one.tags)).join(', ');
  throw notFound(
    `${fileName} has no graph with the tags ${keyOf(wanted ?? [SERVE_TAG])}; pass one of its tag sets as { tags }: ${choices}`,
  );
}
