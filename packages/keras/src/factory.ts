// Builds the layers of a config from the table, and lists those that it lacks.
import { errorAt, invalidArgument } from '@tensorweave/tensor';
import { BuiltLayer, type LayerFactory } from './built-layer.js';
import { Config } from './config.js';
import { type CustomLayers, customClass } from './custom.js';
import { quote, unimplemented } from './errors.js';
import type { Dialect, LayerClass, Place } from './layer.js';
import { INT8_LAYERS } from './layers/core.js';
import { LAYERS, OPERATIONS } from './layers/table.js';
import { MODELS } from './models/table.js';
import { isRecord } from './nest.js';

const MOST_NAMED = 3;

const entryOf = <Entry>(table: Readonly<Record<string, Entry>>, key: string): Entry | undefined =>
  Object.hasOwn(table, key) ? table[key] : undefined;

export class Factory implements LayerFactory {
  /** The layers that several models of the file have, by their `shared_object_id`. */
  readonly #shared = new Map<unknown, BuiltLayer>();
  /** The other layers of Functional models, by class and name. */
  readonly #unmarked = new Map<string, BuiltLayer>();
  readonly #lacked = new Map<string, string[]>();

  constructor(
    readonly dialect: Dialect,
    private readonly custom: CustomLayers,
  ) {}

  create(spec: unknown, parent?: BuiltLayer, place?: Place): BuiltLayer {
    if (!isRecord(spec) || typeof spec.class_name !== 'string')
      throw invalidArgument(`expected a layer with a "class_name", got ${quote(spec)}`);
    // Up to Keras 2.2.2, a Sequential's config is the list of its layers.
    const config = Config.from(Array.isArray(spec.config) ? { layers: spec.config } : spec.config);
    // Keras exports one class under another name than its own, which its weights go by.
    const className = spec.class_name.replace(/^.*>/s, '').replace(/^GroupQuery/, 'GroupedQuery');
    const name = String(config.get('name') ?? spec.name ?? place?.scope ?? className.toLowerCase());
    const id = spec.shared_object_id ?? undefined;
    // The first use of a shared layer may have been written before it got its id.
    const known =
      id === undefined ? undefined : (this.#shared.get(id) ?? this.#unmarked.get(`${className} ${name}`));
    if (known) return known;
    const layer = new BuiltLayer(this, className, name, config, parent, place);
    try {
      layer.forward = this.#classOf(spec, layer)(layer);
    } catch (cause) {
      throw layer.isModel ? cause : errorAt(layer.toString(), cause, { fallback: 'INVALID_ARGUMENT' });
    }
    if (id !== undefined) this.#shared.set(id, layer);
    else if (parent?.isModel && parent.config.has('output_layers'))
      this.#unmarked.set(`${className} ${name}`, layer);
    return layer;
  }

  lack(what: string, { name }: BuiltLayer): void {
    const names = this.#lacked.get(what) ?? [];
    names.push(name);
    this.#lacked.set(what, names);
  }

  checkComplete(): void {
    if (this.#lacked.size === 0) return;
    const list = [...this.#lacked].map(([what, names]) => {
      const shown = what === 'Lambda' ? names : names.slice(0, MOST_NAMED);
      return `${what} (${shown.map(quote).join(', ')}${shown.length < names.length ? ', ...' : ''})`;
    });
    const lambda = this.#lacked.has('Lambda')
      ? '. A Lambda holds Python code, which is never run: "layers" can stand in for it by the layer\'s name'
      : '';
    throw unimplemented(
      `it has layers that are not built in: ${list.join(', ')}. Supply each, by its class or its name, with the ` +
        `option { layers: { Name: (config, weights) => (x) => ... } }${lambda}`,
    );
  }

  #classOf(spec: Readonly<Record<string, unknown>>, layer: BuiltLayer): LayerClass {
    const { className, name, config } = layer;
    const custom = [name, spec.registered_name, spec.class_name, className]
      .map((key) => entryOf(this.custom, String(key)))
      .find((entry) => entry !== undefined);
    const module = String(spec.module ?? '');
    // An HDF5 file of Keras 3 has no modules, but an op there has no "trainable", as a few layers do not.
    const isOnlyLayer = Object.hasOwn(LAYERS, className) && !Object.hasOwn(OPERATIONS, className);
    layer.isOperation =
      this.dialect === 'keras3' &&
      (module
        ? /^keras\.(src\.)?ops\b/.test(module)
        : 'inbound_nodes' in spec && !config.has('trainable') && !isOnlyLayer);
    if (custom !== undefined) return customClass(custom);
    // A class of the user's own may have the name of one of Keras's.
    const isKeras =
      /^(keras>)?[^>]*$/i.test(String(spec.class_name)) && /^$|^(tf_)?keras(\.|$)|^tensorflow\./.test(module);
    const model = entryOf(MODELS, config.has('output_layers') ? 'Functional' : className);
    layer.isModel = model !== undefined && config.has('layers');
    if (model && layer.isModel) return model;
    const { quantization } = layer.policy;
    if (quantization && !(layer.isInt8 && INT8_LAYERS.includes(className)))
      return () => layer.unsupported(`${className} quantized as ${quantization}`);
    const entry = isKeras ? entryOf(layer.isOperation ? OPERATIONS : LAYERS, className) : undefined;
    return entry ?? (() => layer.unsupported(layer.isOperation ? `the op ${className}` : className));
  }
}
