// A layer of a model: its class's declarations, and what every call of one does.
import { type Dim, type DType, errorAt, invalidArgument, isFloating, type Tensor } from '@tensorweave/tensor';
import { currentContext, GraphContext } from '@tensorweave/unified-api';
import { isAnyTensor, LayerCall, tensorsIn, withMasks } from './call.js';
import type { Config } from './config.js';
import type { Dialect, Forward, Layer, LayerBuilder, Place, Weight, WeightOptions } from './layer.js';
import { flatten, mapNest, type Nest } from './nest.js';
import { type Policy, policyOf } from './policy.js';
import { castTo, currentRun, type Run, StoredWeight, type WeightSpec } from './state.js';

/** What makes the layers of one file. */
export interface LayerFactory {
  readonly dialect: Dialect;
  create(spec: unknown, parent: BuiltLayer, place: Place): BuiltLayer;
  /** Notes what a layer needs and we lack. */
  lack(what: string, layer: BuiltLayer): void;
}

export interface Child {
  readonly layer: BuiltLayer;
  readonly place: Place;
}

/** Keras takes any character in a name, and a graph does not. */
export const nodeName = (name: string): string =>
  name.replace(/[^\w./-]|^[^A-Za-z0-9.]|\/$/g, '.') || 'layer';

export class BuiltLayer implements Layer, LayerBuilder {
  readonly dialect: Dialect;
  readonly dtype: DType;
  readonly policy: Policy;
  /** What the names of its weights start with. */
  readonly scope: string;
  /** As the file has it. */
  readonly trainable: boolean;
  readonly weights: StoredWeight[] = [];
  readonly states: StoredWeight[] = [];
  readonly children: Child[] = [];
  /** Set if it takes the weights that it did not declare. */
  others: StoredWeight[] | undefined;
  assets: (fileName: string) => Uint8Array | undefined = () => undefined;
  /** Whether it is a Sequential or a Functional model, whose layers name their weights on their own. */
  isModel = false;
  /** Whether it is an op of Keras 3, which counts as no layer. */
  isOperation = false;
  forward!: Forward;
  /** The name scope of its ops. The outermost model has none. */
  readonly #label: string;

  constructor(
    private readonly factory: LayerFactory,
    readonly className: string,
    readonly name: string,
    readonly config: Config,
    /** The first layer or model that has it. */
    readonly parent?: BuiltLayer,
    place?: Place,
  ) {
    const owner = parent?.isModel ? undefined : parent;
    this.dialect = factory.dialect;
    this.policy = policyOf(config.get('dtype'), owner?.policy);
    this.dtype = this.policy.dtype;
    this.#label = parent ? (place?.scope ?? name) : '';
    this.scope = owner ? [owner.scope, this.#label].filter(Boolean).join('/') : name;
    // A model that is frozen may have layers that were thawed since, but it does not train them.
    this.trainable = config.boolean('trainable', true) && (parent?.trainable ?? true);
  }

  get isInt8(): boolean {
    return this.policy.quantization === 'int8';
  }

  isTrainable(): boolean {
    const learned = this.weights.filter(({ spec }) => spec.isLearned);
    return learned.length > 0 ? learned.some((weight) => weight.trainable) : this.trainable;
  }

  weight(name: string, shape?: readonly Dim[], { trainable = true, key }: WeightOptions = {}): Weight {
    return this.#declare(this.weights, { name, shape, isLearned: trainable, key });
  }

  otherWeights(): readonly Weight[] {
    this.others ??= [];
    return this.others;
  }

  /** For a container, to hand over one of the weights that `otherWeights` asked for. */
  addOtherWeight(name: string, value: Tensor): void {
    const isLearned = isFloating(value.dtype) && !name.includes('moving_');
    this.#declare(this.others ?? [], { name, isLearned }).value = value;
  }

  state(name: string, initial: () => Tensor): Weight {
    return this.#declare(this.states, { name, isLearned: false, initial });
  }

  table(name: string, entries: () => { keys: Tensor; values: Tensor }): () => Tensor {
    const table = { path: `${this.scope}/${name}`, entries };
    return () => currentRun().storage.handleOf(table);
  }

  asset(fileName: string): Uint8Array | undefined {
    return this.assets(fileName);
  }

  sublayer(spec: unknown, place: Place): BuiltLayer {
    const layer = this.factory.create(spec, this, place);
    this.children.push({ layer, place });
    return layer;
  }

  unsupported(what: string): Forward {
    this.factory.lack(what, this);
    return { call: ({ input }) => input };
  }

  /** Itself and all the layers within it, each once, parents first. */
  descendants(found = new Set<BuiltLayer>()): Set<BuiltLayer> {
    if (found.has(this)) return found;
    found.add(this);
    for (const { layer } of this.children) layer.descendants(found);
    return found;
  }

  /** Those that a file holds, in the order of Keras's `weights`. */
  allWeights(): StoredWeight[] {
    return [...this.descendants()].flatMap(({ weights, others = [] }) => [...weights, ...others]);
  }

  apply(args: readonly unknown[], kwargs: Readonly<Record<string, unknown>> = {}): Nest<Tensor> {
    const context = currentContext();
    const call = (): Nest<Tensor> => this.#call(currentRun(), args, kwargs);
    try {
      return context instanceof GraphContext && this.#label
        ? context.graph.nameScope(nodeName(this.#label), call)
        : call();
    } catch (cause) {
      throw this.isModel ? cause : errorAt(this.toString(), cause, { fallback: 'INVALID_ARGUMENT' });
    }
  }

  toString(): string {
    return `layer "${this.name}" (${this.className})`;
  }

  #call(run: Run, args: readonly unknown[], kwargs: Readonly<Record<string, unknown>>): Nest<Tensor> {
    // What a loop's body reads first could not be used outside it.
    if (!this.isModel) for (const weight of this.allWeights()) run.read(weight);
    const casts = !this.isOperation && (this.forward.autocast ?? true) && isFloating(this.dtype);
    const [ownArgs, ownKwargs] = casts ? this.#autocast(run, args, kwargs) : [args, kwargs];
    const call = new LayerCall(run, ownArgs, ownKwargs);
    const outer = run.training;
    run.training = call.training;
    const result = withMasks(run, call, this.forward, this.#checked(this.forward.call(call)));
    run.training = outer;
    if (!this.isModel) this.#noteNarrowType(run, call, result);
    return result;
  }

  #autocast(run: Run, ...given: [readonly unknown[], Readonly<Record<string, unknown>>]): typeof given {
    return mapNest<unknown, unknown>(given, (value) => {
      if (!isAnyTensor(value) || !isFloating(value.dtype)) return value;
      const converted = castTo(value, this.dtype);
      const mask = run.masks.get(value);
      if (mask) run.masks.set(converted, mask);
      return converted;
    }) as typeof given;
  }

  #checked(result: Nest<Tensor>): Nest<Tensor> {
    if (flatten(result).every(isAnyTensor)) return result;
    throw invalidArgument('it must give a tensor, or an array or object of them');
  }

  #noteNarrowType(run: Run, call: LayerCall, result: Nest<Tensor>): void {
    const inherited = (): DType | undefined =>
      tensorsIn([call.args, call.kwargs])
        .map((input) => run.narrowTypes.get(input))
        .find(Boolean);
    const narrow = this.isOperation ? inherited() : this.policy.narrow;
    for (const output of flatten(result)) {
      if (narrow && output.dtype === 'float32') run.narrowTypes.set(output, narrow);
      else run.narrowTypes.delete(output);
    }
  }

  #declare(list: StoredWeight[], spec: WeightSpec): StoredWeight {
    const dtype = isFloating(this.dtype) ? this.dtype : 'float32';
    const weight = new StoredWeight(spec, this.scope, dtype, spec.isLearned && this.trainable);
    list.push(weight);
    return weight;
  }
}
