// Adds a model to a graph, in inference mode, with a variable for each weight.
import type { Graph, GraphTensor, Operation } from '@tensorweave/graph-core';
import type { Tensor } from '@tensorweave/tensor';
import { GraphContext, withContext } from '@tensorweave/unified-api';
import { type BuiltLayer, nodeName } from './built-layer.js';
import type { Layer } from './layer.js';
import type { ModelForward } from './models/model.js';
import { flatten, isRecord, mapNest, type Nest } from './nest.js';
import { castTo, Run, type Storage, type StoredWeight, type Table } from './state.js';

export type RootModel = BuiltLayer & Layer<ModelForward>;

/** A graph tensor goes by the name `Tensor` among op functions. */
const asTensor = (x: GraphTensor): Tensor => x as unknown as Tensor;

export class GraphStorage implements Storage {
  readonly handles = new Map<StoredWeight | Table, GraphTensor>();
  readonly initializers: Operation[] = [];
  readonly #reads = new Map<StoredWeight, Operation>();

  constructor(private readonly context: GraphContext) {}

  declare(weight: StoredWeight): GraphTensor {
    const { dtype, shape } = weight.value;
    return this.handles.get(weight) ?? this.#addResource(weight, 'VarHandleOp', { dtype, shape });
  }

  read(weight: StoredWeight): Tensor {
    const read = this.context.addNode('ReadVariableOp', [this.declare(weight)], {
      attrs: { dtype: weight.value.dtype },
    });
    this.#reads.set(weight, read);
    return asTensor(read.outputs[0]);
  }

  write(weight: StoredWeight, value: Tensor): Operation {
    const read = this.#reads.get(weight);
    return this.context.addNode('AssignVariableOp', [this.declare(weight), value], {
      controlInputs: read ? [read] : [],
    });
  }

  isTrainable(weight: StoredWeight): boolean {
    return weight.startsTrainable;
  }

  handleOf(table: Table): Tensor {
    const known = this.handles.get(table);
    if (known) return asTensor(known);
    const { keys, values } = table.entries();
    const handle = this.#addResource(table, 'HashTableV2', {
      key_dtype: keys.dtype,
      value_dtype: values.dtype,
    });
    this.initializers.push(this.context.addNode('LookupTableImportV2', [handle, keys, values]));
    return asTensor(handle);
  }

  #addResource(resource: StoredWeight | Table, type: string, attrs: Record<string, unknown>): GraphTensor {
    const { context } = this;
    // A table or a state may be first met inside a layer's scope.
    const op = context.graph.nameScope(null, () =>
      context.addNode(type, [], { name: nodeName(resource.path), attrs }),
    );
    // TensorFlow would make one resource of all those that have no shared name.
    op.setAttr('shared_name', op.name);
    this.handles.set(resource, op.outputs[0]);
    return op.outputs[0];
  }
}

/** Calls a model, and gives its outputs in the dtypes that Keras would. */
export function runModel(
  run: Run,
  model: Layer,
  inputs: unknown,
  kwargs?: Record<string, unknown>,
): Nest<Tensor> {
  const outputs = run.within(() => model.apply([inputs], kwargs));
  return mapNest(outputs, (output) => castTo(output, run.narrowTypes.get(output) ?? output.dtype));
}

export interface ModelGraph {
  readonly inputs: Record<string, GraphTensor>;
  readonly outputs: Record<string, GraphTensor>;
  readonly storage: GraphStorage;
}

function outputNames(outputs: Nest<Tensor>): string[] {
  const count = flatten(outputs).length;
  const keys = isRecord(outputs) ? Object.keys(outputs).sort() : [];
  return keys.length === count ? keys : Array.from({ length: count }, (_, i) => `output_${i}`);
}

export function addToGraph(model: RootModel, graph: Graph): ModelGraph {
  const context = new GraphContext(graph, { notesLines: false });
  const storage = new GraphStorage(context);
  const inputs: [string, GraphTensor][] = [];
  const placeholders = mapNest(model.forward.inputs, ({ name, dtype, shape }) => {
    const [input] = context.addNode('Placeholder', [], {
      name: nodeName(name),
      attrs: { dtype, shape },
    }).outputs;
    inputs.push([name, input]);
    return input;
  });
  for (const weight of model.allWeights()) storage.declare(weight);
  const run = new Run(storage, false);
  const result = withContext(context, () => runModel(run, model, placeholders));
  const controlInputs = [...run.updates].map(([weight, value]) => storage.write(weight, value));
  const names = outputNames(result);
  const outputs = flatten(result).map((output, i) => [
    names[i],
    context.addNode('Identity', [output], { name: nodeName(names[i]), controlInputs }).outputs[0],
  ]);
  return { inputs: Object.fromEntries(inputs), outputs: Object.fromEntries(outputs), storage };
}
