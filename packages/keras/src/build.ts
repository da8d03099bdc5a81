// From an opened file to a graph.
import type { Graph, GraphTensor, Operation } from '@tensorweave/graph-core';
import { standardOps } from '@tensorweave/op-defs';
import { describe, invalidArgument, type Tensor } from '@tensorweave/tensor';
import { plainJson } from './config.js';
import type { SavedKerasModel } from './containers/container.js';
import type { CustomLayers } from './custom.js';
import { quote, unimplemented } from './errors.js';
import { Factory } from './factory.js';
import { addToGraph, type GraphStorage, type RootModel } from './graph.js';
import { type KerasModule, type ModelState, Modules } from './module.js';
import { StoredWeight } from './state.js';

export interface BuildOptions {
  /** An empty graph that has TensorFlow's ops. */
  readonly graph: Graph;
  readonly layers?: CustomLayers | undefined;
}

export interface KerasVariable {
  /** The output of its `VarHandleOp`. */
  readonly handle: GraphTensor;
  readonly name: string;
  readonly value: Tensor;
  readonly trainable: boolean;
}

/** A model in inference mode. */
export interface KerasGraph {
  readonly graph: Graph;
  readonly inputs: Readonly<Record<string, GraphTensor>>;
  readonly outputs: Readonly<Record<string, GraphTensor>>;
  readonly variables: readonly KerasVariable[];
  /** The ops that fill its tables. */
  readonly initializers: readonly Operation[];
  /** The model as an object to call in either mode, once its variables and tables exist. */
  createModule(state: ModelState): KerasModule;
}

export function buildModel(saved: SavedKerasModel, { graph, layers = {} }: BuildOptions): KerasGraph {
  if (typeof layers !== 'object' || layers === null || Array.isArray(layers))
    throw invalidArgument(`layers must be an object of functions by name, got ${describe(layers)}`);
  const factory = new Factory(saved.dialect, layers);
  const model = factory.create(plainJson(saved.spec)) as RootModel;
  if (!model.isModel)
    throw unimplemented(
      `it is of the class ${quote(model.className)}, whose call() is Python code. Only Sequential and Functional models list their layers. In Python, model.export("folder") writes a SavedModel`,
    );
  factory.checkComplete();
  saved.loadWeights(model);
  const { inputs, outputs, storage } = addToGraph(model, graph);
  const variables = [...storage.handles].flatMap(([weight, handle]) =>
    weight instanceof StoredWeight
      ? { handle, name: weight.path, value: weight.value, trainable: weight.startsTrainable }
      : [],
  );
  const { handles, initializers } = storage;
  return { graph, inputs, outputs, variables, initializers, createModule: moduleMaker(model, handles) };
}

/** A function of its own, so that the model does not keep its file alive. */
function moduleMaker(model: RootModel, handles: GraphStorage['handles']): KerasGraph['createModule'] {
  return (state) => new Modules(model, handles, state).moduleOf();
}

/** The op types that a model's graph may have. */
export const possibleOps = (): readonly string[] => standardOps.list();
