// What an entry of the layer table is given, and what it gives. The package's README has an example.
import type { Dim, DType, Tensor } from '@tensorweave/tensor';
import type { Config } from './config.js';
import type { Nest } from './nest.js';

/** Who wrote the config. They differ in some defaults and formulas, such as `hard_sigmoid`. */
export type Dialect = 'keras3' | 'keras2' | 'tfjs';

/** Runs once for a layer. It declares the weights and sublayers from the config alone, and calls no op function. */
export type LayerClass = (layer: LayerBuilder) => Forward;

export type LayerTable = Readonly<Record<string, LayerClass>>;

export interface LayerBuilder {
  readonly name: string;
  readonly config: Config;
  readonly dialect: Dialect;
  /** What the layer computes in. That is float32 for 16-bit policies, whose results are rounded as the model's outputs. */
  readonly dtype: DType;
  /** Whether Keras's `quantize('int8')` was applied to it. */
  readonly isInt8: boolean;
  /** During a call: false if it is frozen, as it is once none of its weights is being trained. */
  isTrainable(): boolean;
  /** Declare weights in the order in which Keras creates them. The file gives the dims that are `null`. */
  weight(name: string, shape?: readonly Dim[], options?: WeightOptions): Weight;
  /** Takes, as weights, whatever else the file has for this layer. The list is filled before the first call. */
  otherWeights(): readonly Weight[];
  /** A variable that no file holds, such as a recurrent state. `initial` gives a value, not a graph tensor. */
  state(name: string, initial: () => Tensor): Weight;
  /** A hash table, which is filled once. Its handle is there during a call. `entries` gives values, not graph tensors. */
  table(name: string, entries: () => { keys: Tensor; values: Tensor }): () => Tensor;
  /** A file of this layer's folder under `assets/` in a `.keras` file. It is there from the first call on. */
  asset(fileName: string): Uint8Array | undefined;
  /** Builds a layer, cell or model from its `{ class_name, config }`. Declare them in the order of Keras's `weights`. */
  sublayer(spec: unknown, place: Place): Layer;
  /** Adds to the one error that lists what the model needs and we lack. Return what this gives. */
  unsupported(what: string): Forward;
}

export interface WeightOptions {
  /** False for what an optimizer never changes, such as a moving mean. */
  readonly trainable?: boolean;
  /** Its name under `vars/` in a `.keras` file, if that is not its position. */
  readonly key?: string;
}

/** Where the containers keep a sublayer's weights. HDF5 files go by the order of declaration. */
export interface Place {
  /** Its group in a `.keras` file, from its parent's. The first of several that exists is taken; '' is the parent's own. */
  readonly path: string | readonly string[];
  /** Its part in the names of weights, such as `query` or `forward_lstm`. Default: its name. */
  readonly scope?: string;
}

export interface Weight {
  /** Its last part, such as `kernel`. */
  readonly name: string;
  /** What the file holds, from the first call on. */
  readonly value: Tensor;
  /** Whether it is being trained now. */
  readonly trainable: boolean;
  /** The variable's value, in the layer's dtype if it is a float. It may be called inside a loop's body. */
  read(): Tensor;
  /** Later reads see it, and the variable has it once the model's call ends. Call it outside any loop's body. */
  assign(value: Tensor): void;
}

export type Mask = Tensor | undefined;

export interface Forward {
  /** Runs for each use of the layer, in any context: a graph, a trace or a loop's body. */
  call(call: Call): Nest<Tensor>;
  /** The masks of the outputs, in their order. `'keep'` gives each the input's. Default: the mask ends here. */
  readonly mask?: 'keep' | ((call: Call, outputs: readonly Tensor[]) => Nest<Mask>) | undefined;
  /** Whether float inputs are cast to the layer's dtype. Default: true. */
  readonly autocast?: boolean;
}

export interface Call {
  /** The first tensor of the first argument. */
  readonly input: Tensor;
  /** All the tensors of the first argument. */
  readonly inputs: readonly Tensor[];
  /** The mask of `input`. */
  readonly mask: Mask;
  /** One for each of `inputs`: from the keyword `mask` if there is one, and otherwise what the tensors carry. */
  readonly masks: readonly Mask[];
  readonly training: boolean;
  /** As Python's call had them: JSON, with tensors in it. Slices and ellipses are as the file has them. */
  readonly args: readonly unknown[];
  readonly kwargs: Readonly<Record<string, unknown>>;
  /** By position or by keyword; undefined for `None`. */
  argument(position: number, keyword: string): unknown;
  /** The mask that any tensor carries. */
  maskOf(tensor: Tensor): Mask;
}

/** A layer that has been built. */
export interface Layer<Own extends Forward = Forward> {
  readonly name: string;
  readonly className: string;
  readonly config: Config;
  /** Those that it declared itself. */
  readonly weights: readonly Weight[];
  /** What its class gave. A cell adds what its recurrent layer needs to know. */
  readonly forward: Own;
  /** Calls it as Python would. `training` is inherited unless it is a keyword; `maskOf` gives the results' masks. */
  apply(args: readonly unknown[], kwargs?: Readonly<Record<string, unknown>>): Nest<Tensor>;
}
