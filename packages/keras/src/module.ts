// A loaded model as an object to call, train and cut. A call traces its layers again, over the model's variables.
import type { GraphTensor } from '@tensorweave/graph-core';
import { describe, invalidArgument, type Tensor, TensorweaveError, tensorSpec } from '@tensorweave/tensor';
import {
  convertToTensor,
  ensureShape,
  type TensorLike,
  type TracedFunction,
  traced,
  type Variable,
} from '@tensorweave/unified-api';
import type { BuiltLayer } from './built-layer.js';
import { quote } from './errors.js';
import { type RootModel, runModel } from './graph.js';
import { matchInputs, UNTIL } from './models/model.js';
import { mapNest, type Nest } from './nest.js';
import { Run, type Storage, type StoredWeight, type Table } from './state.js';

/** What the handles of a model's graph stand for, once it is loaded. */
export interface ModelState {
  variableOf(handle: GraphTensor): Variable;
  tableOf(handle: GraphTensor): Tensor;
}

export interface KerasLayer {
  readonly name: string;
  /** Its own and those of the layers within it, as are `trainable_variables` and `non_trainable_variables`. */
  readonly variables: readonly Variable[];
  readonly trainable_variables: readonly Variable[];
  readonly non_trainable_variables: readonly Variable[];
  /** Setting it freezes or thaws every weight that can be trained. */
  trainable: boolean;
  /** Empty unless it is a model. */
  readonly layers: readonly KerasLayer[];
  /** A layer at any depth. A path such as `base/pool` chooses among those of one name. */
  get_layer(name: string): KerasLayer;
}

export interface KerasModule extends KerasLayer {
  /** It takes the model's inputs as one argument, and `training`. Its traces are made when it is first wanted. */
  readonly __call__: TracedFunction<(inputs: unknown, training?: boolean) => Nest<Tensor>>;
  /** What a call does, for inputs that may be plain data or variables. */
  call(inputs: unknown, training: unknown): Nest<Tensor>;
  /** The model as far as the output of a layer. The two share their variables. */
  upTo(layer: string): KerasModule;
}

const MOST_LISTED = 12;

function findLayer(model: BuiltLayer, name: unknown): BuiltLayer {
  const queue = [{ layer: model, path: '' }];
  for (const { layer, path } of queue) {
    if (layer !== model && (layer.name === name || path.endsWith(`/${name}`))) return layer;
    if (layer.isModel)
      queue.push(
        ...layer.children.map((child) => ({ layer: child.layer, path: `${path}/${child.layer.name}` })),
      );
  }
  const names = queue.slice(1).map(({ layer }) => quote(layer.name));
  const listed = names.length > MOST_LISTED ? `the last of its ${names.length} are` : 'it has';
  throw new TensorweaveError(
    'NOT_FOUND',
    `the model has no layer ${quote(name)}; ${listed} ${names.slice(-MOST_LISTED).join(', ')}`,
  );
}

export class Modules implements Storage {
  constructor(
    private readonly model: RootModel,
    private readonly handles: ReadonlyMap<StoredWeight | Table, GraphTensor>,
    private readonly state: ModelState,
  ) {}

  read(weight: StoredWeight): Tensor {
    return this.#variableOf(weight).read();
  }

  isTrainable(weight: StoredWeight): boolean {
    return this.#variableOf(weight).trainable;
  }

  handleOf(table: Table): Tensor {
    return this.state.tableOf(this.#handleOf(table));
  }

  /** The whole model, or the part that leads to `end`. */
  moduleOf(end?: BuiltLayer): KerasModule {
    const { model } = this;
    const specs = model.forward.inputs;
    const call = (inputs: unknown, training = false): Nest<Tensor> => {
      const run = new Run(this, training);
      const outputs = runModel(run, model, inputs, end && { [UNTIL]: end });
      for (const [weight, value] of run.updates) this.#variableOf(weight).assign(value);
      return outputs;
    };
    const forward = traced(call);
    const conformed = (inputs: unknown): Nest<Tensor> => {
      const given = matchInputs(inputs, specs);
      return mapNest(specs, ({ dtype, shape }, i) => {
        const x = convertToTensor(given[i] as TensorLike, dtype);
        return x.shape.rank === null ? ensureShape(x, shape) : x;
      });
    };
    const members = {
      call(inputs: unknown, training: unknown) {
        if (typeof training !== 'boolean')
          throw invalidArgument(`training must be true or false, got ${describe(training)}`);
        return forward(conformed(inputs), training);
      },
      upTo: (name: string) => this.moduleOf(findLayer(model, name)),
      get __call__() {
        const signature = mapNest(specs, ({ dtype, shape }) => tensorSpec(shape, dtype));
        const general = traced(call);
        for (const training of [false, true]) general.getConcreteFunction(signature, training);
        return general;
      },
    };
    const layer = this.#layerOf(model, end ? model.forward.upstreamOf(end) : undefined);
    return Object.defineProperties(layer, Object.getOwnPropertyDescriptors(members)) as KerasModule;
  }

  /** `parts` are the layers that are left of a model that was cut. */
  #layerOf(layer: BuiltLayer, parts?: readonly BuiltLayer[]): KerasLayer {
    const within = new Set(parts?.flatMap((part) => [...part.descendants()]) ?? layer.descendants());
    const weights = [...within]
      .flatMap(({ weights, others = [], states }) => [...weights, ...others, ...states])
      .filter((weight) => this.handles.has(weight));
    const variables = weights.map((weight) => this.#variableOf(weight));
    const learned = variables.filter((_, i) => weights[i].spec.isLearned);
    const layers = (): KerasLayer[] =>
      [...new Set(parts ?? (layer.isModel ? layer.children.map((child) => child.layer) : []))].map((inner) =>
        this.#layerOf(inner),
      );
    return {
      name: layer.name,
      variables,
      get trainable_variables() {
        return variables.filter(({ trainable }) => trainable);
      },
      get non_trainable_variables() {
        return variables.filter(({ trainable }) => !trainable);
      },
      get trainable() {
        return learned.some(({ trainable }) => trainable);
      },
      set trainable(value) {
        for (const variable of learned) variable.trainable = value;
      },
      get layers() {
        return layers();
      },
      get_layer: (name) => this.#layerOf(findLayer(layer, name)),
    };
  }

  #variableOf(weight: StoredWeight): Variable {
    return this.state.variableOf(this.#handleOf(weight));
  }

  #handleOf(resource: StoredWeight | Table): GraphTensor {
    const handle = this.handles.get(resource);
    if (handle) return handle;
    throw new TensorweaveError(
      'FAILED_PRECONDITION',
      `"${resource.path}" has no part in the model's outputs, so it was not loaded`,
    );
  }
}
