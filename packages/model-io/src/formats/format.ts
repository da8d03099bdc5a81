// The contract between `loadModel` and a model format.
import type { Graph, GraphTensor, Operation } from '@tensorweave/graph-core';
import type { Tensor } from '@tensorweave/tensor';
import type { ValueSpec } from '../model/signature-spec.js';

/** The name of a format. `'graph-def'` is a frozen graph, and `'meta-graph'` the `.meta` file of a TensorFlow 1 checkpoint. */
export type ModelFormat =
  | 'saved-model'
  | 'meta-graph'
  | 'graph-def'
  | 'tfjs'
  | 'tfjs-layers'
  | 'keras'
  | 'keras-h5'
  | 'tflite'
  | (string & {});

/** The file that a source names, or that was found in its folder. */
export interface ModelFile {
  /** Within the model's folder. */
  readonly path: string;
  /** As a message should show it. */
  readonly name: string;
  readonly bytes: Uint8Array;
  /** Undefined for a binary file. It is decoded once, when first read. */
  readonly text: string | undefined;
  /** Undefined unless the text opens with a brace or bracket. It is parsed once, when first read, and may throw. */
  readonly json: unknown;
}

export interface Format {
  /** What `model.format` gives. */
  readonly name: ModelFormat;
  /** The files to look for when the source is a folder. */
  readonly fileNames?: readonly string[];
  /** Whether the file is of this format. It runs for files of every format, so it should be small and quick. */
  matches(file: ModelFile): boolean;
  /** Put the reader behind `import()`, and only a program that meets the format pays for it. */
  read(file: ModelFile, context: FormatContext): Promise<ImportedModel>;
}

export interface FormatContext {
  /** False for `inspectModel` and `loadGraph`, which use no variables. */
  readonly needsVariables: boolean;
  /** Another file of the model's folder, within the limits, and with the caller's signal and progress. */
  readFile(path: string): Promise<Uint8Array>;
  /** Loads what these op types need. Await it before building the graph, and start reading the weights first. */
  prepareOps(ops: Iterable<string>): Promise<void>;
  /** An empty graph with the caller's registries. */
  createGraph(): Graph;
}

/** Each member is read at most once, and only if it is wanted, so it may be a getter. */
export interface ImportedModel {
  readonly graph: Graph;
  /** Default: `serving_default`, from the placeholders to the tensors that nothing reads. */
  readonly signatures?: Readonly<Record<string, ImportedSignature>> | undefined;
  readonly variables?: readonly ImportedVariable[] | undefined;
  /** Ops to run once the variables have their values, such as those that fill tables. */
  readonly initializers?: readonly Operation[] | undefined;
}

export interface ImportedSignature {
  readonly inputs: Readonly<Record<string, GraphTensor | ValueSpec>>;
  readonly outputs: Readonly<Record<string, GraphTensor | ValueSpec>>;
  /** Default: `tensorflow/serving/predict`. */
  readonly methodName?: string;
}

export interface ImportedVariable {
  /** The output of a `VarHandleOp`. */
  readonly handle: GraphTensor;
  readonly value: Tensor;
  /** Default: the name of the op. */
  readonly name?: string;
  /** Default: whether its dtype is floating-point. */
  readonly trainable?: boolean;
}
