// A model that calls each layer on the output of the one before.
import { invalidArgument, type Tensor } from '@tensorweave/tensor';
import type { BuiltLayer } from '../built-layer.js';
import { isAnyTensor } from '../call.js';
import type { Layer, LayerBuilder } from '../layer.js';
import { flatten, type Nest } from '../nest.js';
import {
  buildLayers,
  conform,
  countCalls,
  holds,
  InputSpec,
  inputSpecOf,
  isModel,
  type ModelForward,
  ownMasks,
  shapeFrom,
  UNTIL,
} from './model.js';

function inputsOf({ config, dialect }: LayerBuilder, first: Layer): Nest<InputSpec> {
  if (first.className === 'InputLayer') return inputSpecOf(first, first.name);
  const inner = isModel(first) ? flatten(first.forward.inputs) : [];
  if (isModel(first) && (inner.length > 1 || dialect === 'tfjs')) return first.forward.inputs;
  const { dtype, shape } = inner[0] ?? inputSpecOf(first, '');
  return new InputSpec(`${first.name}_input`, dtype, shape ?? shapeFrom(config.get('build_input_shape')));
}

export function sequential(model: LayerBuilder): ModelForward {
  const all = buildLayers(model, model.config.list('layers'));
  if (all.length === 0) throw invalidArgument(`model "${model.name}" has no layers`);
  const inputs = inputsOf(model, all[0]);
  const layersUntil = (end: unknown): Layer[] =>
    end ? all.slice(0, all.findIndex((layer) => holds(layer, end)) + 1) : all;
  return {
    inputs,
    callCount: countCalls(all),
    autocast: false,
    mask: ownMasks,
    call(call) {
      const end = call.kwargs[UNTIL];
      let value = call.args[0] as Nest<Tensor>;
      if (all[0].className === 'InputLayer' && isAnyTensor(value))
        value = conform(call, value, inputs as InputSpec);
      let mask = call.kwargs.mask;
      for (const layer of layersUntil(end)) {
        if (layer.className === 'InputLayer') continue;
        value = layer.apply([value], layer !== end && holds(layer, end) ? { mask, [UNTIL]: end } : { mask });
        mask = undefined;
      }
      return value;
    },
    upstreamOf(end) {
      const layers = layersUntil(end) as BuiltLayer[];
      return layers.flatMap((layer: Layer) =>
        layer !== end && isModel(layer) && holds(layer, end)
          ? layer.forward.upstreamOf(end)
          : (layer as BuiltLayer),
      );
    },
  };
}
