// A model that is a graph of calls of layers.
import { invalidArgument, type Tensor } from '@tensorweave/tensor';
import type { BuiltLayer } from '../built-layer.js';
import { Config } from '../config.js';
import type { Call, Layer, LayerBuilder } from '../layer.js';
import { flatten, mapNest, type Nest } from '../nest.js';
import { currentRun } from '../state.js';
import {
  buildLayers,
  conform,
  countCalls,
  holds,
  inputSpecOf,
  isModel,
  type ModelForward,
  matchInputs,
  ownMasks,
  UNTIL,
} from './model.js';
import { type Arguments, parseCall, parseEnds, Reference, referencesIn } from './nodes.js';

interface Node extends Arguments {
  readonly layer: Layer;
}

/** The calls of a model's layers. */
class Topology {
  readonly #calls = new Map<string, Node[]>();
  /** The number that each layer's first call has. A nested model may count its own definition as a call. */
  readonly #firstCall = new Map<string, number>();

  constructor(specs: readonly Config[], layers: readonly Layer[], outputs: Nest<Reference>) {
    const names = specs.map((spec, i) => spec.string('name', layers[i].name));
    const known = new Set(names);
    specs.forEach((spec, i) => {
      const layer = layers[i];
      const calls = layer.className === 'InputLayer' ? [[]] : spec.list('inbound_nodes', []);
      this.#calls.set(
        names[i],
        calls.map((json) => ({ layer, ...parseCall(json, (name) => known.has(name)) })),
      );
    });
    // A file has only the calls that something reads, so the highest number that is read is that of the last.
    for (const { layer, call } of referencesIn([
      outputs,
      this.nodes.map(({ args, kwargs }) => [args, kwargs]),
    ])) {
      const excess = call + 1 - (this.#calls.get(layer)?.length ?? 0);
      if (excess > (this.#firstCall.get(layer) ?? 0)) this.#firstCall.set(layer, excess);
    }
  }

  get nodes(): Node[] {
    return [...this.#calls.values()].flat();
  }

  nodeOf({ layer, call }: Reference): Node {
    const node = this.#calls.get(layer)?.[call - (this.#firstCall.get(layer) ?? 0)];
    if (node) return node;
    throw invalidArgument(
      `it reads call ${call} of layer "${layer}", and has no such ${this.#calls.has(layer) ? 'call' : 'layer'}`,
    );
  }

  /** What `ends` depend on, and they, each after its inputs. */
  sorted(ends: readonly Node[]): Node[] {
    const done = new Set<Node>();
    const open = new Set<Node>();
    const stack = ends.toReversed();
    for (let node = stack.at(-1); node; node = stack.at(-1)) {
      if (done.has(node) || open.delete(node)) {
        done.add(stack.pop() as Node);
        continue;
      }
      open.add(node);
      for (const reference of referencesIn([node.args, node.kwargs]).reverse()) {
        const input = this.nodeOf(reference);
        if (open.has(input)) throw invalidArgument(`layer "${input.layer.name}" depends on its own output`);
        stack.push(input);
      }
    }
    return [...done];
  }
}

/** Keras 2 lists even a lone input or output. */
const unwrapped = <Leaf>(nest: Nest<Leaf>): Nest<Leaf> =>
  Array.isArray(nest) && nest.length === 1 ? nest[0] : nest;

export function functional(model: LayerBuilder): ModelForward {
  const { config, dialect } = model;
  const specs = config.list('layers');
  const layers = buildLayers(model, specs);
  // Keras 3 counts a nested Functional model's calls from 1 here, and from 0 everywhere else.
  const countsFromOne = new Set(
    layers
      .filter((layer) => dialect === 'keras3' && layer.config.has('output_layers'))
      .map(({ name }) => name),
  );
  const outputs = mapNest(unwrapped(parseEnds(config.get('output_layers'))), (end) =>
    countsFromOne.has(end.layer) ? new Reference(end.layer, Math.max(end.call - 1, 0), end.output) : end,
  );
  const topology = new Topology(specs.map(Config.from), layers, outputs);
  const starts = unwrapped(parseEnds(config.get('input_layers')));
  const startNodes = flatten(starts).map((reference) => topology.nodeOf(reference));
  const inputs = mapNest(starts, (_, i) => inputSpecOf(startNodes[i].layer, startNodes[i].layer.name));
  const order = topology.sorted(flatten(outputs).map((reference) => topology.nodeOf(reference)));
  const orderUntil = (end: unknown): Node[] =>
    topology.sorted(topology.nodes.filter(({ layer }) => holds(layer, end)).slice(0, 1));

  function call(given: Call): Nest<Tensor> {
    const results = new Map<Node, Nest<Tensor>>();
    const inputSpecs = flatten(inputs);
    (matchInputs(given.args[0], inputs) as Tensor[]).forEach((x, i) => {
      const input = conform(given, x, inputSpecs[i]);
      const mask = given.masks[given.inputs.indexOf(x)];
      if (mask) currentRun().masks.set(input, mask);
      results.set(startNodes[i], input);
    });
    const resolve = (item: unknown): unknown => {
      if (!(item instanceof Reference)) return item;
      const output = flatten(results.get(topology.nodeOf(item)))[item.output];
      if (output) return output;
      throw invalidArgument(
        `it reads output ${item.output} of layer "${item.layer}", which has no such output`,
      );
    };
    const end = given.kwargs[UNTIL];
    const nodes = end ? orderUntil(end) : order;
    for (const node of nodes) {
      if (results.has(node)) continue;
      const { layer } = node;
      if (layer.className === 'InputLayer')
        throw invalidArgument(`input "${layer.name}" is not among the model's inputs`);
      const [args, kwargs] = mapNest([node.args, node.kwargs], resolve) as [
        unknown[],
        Record<string, unknown>,
      ];
      // In Keras 2 a call keeps the mode that it was built with. In Keras 3 the model's overrides it.
      if (dialect === 'keras3') delete kwargs.training;
      if (end && node === nodes.at(-1) && layer !== end) kwargs[UNTIL] = end;
      results.set(node, layer.apply(args, kwargs));
    }
    return (end ? results.get(nodes.at(-1) as Node) : mapNest(outputs, resolve)) as Nest<Tensor>;
  }

  return {
    inputs,
    callCount: countCalls(order.map(({ layer }) => layer)),
    autocast: false,
    mask: ownMasks,
    call,
    upstreamOf: (end) =>
      orderUntil(end).flatMap(({ layer }) =>
        layer !== end && isModel(layer) && holds(layer, end)
          ? layer.forward.upstreamOf(end)
          : (layer as BuiltLayer),
      ),
  };
}
