// A TensorFlow.js layers model: a config in `model.json`, and weights by name.
import { invalidArgument, type Tensor } from '@tensorweave/tensor';
import { dialectOf, type SavedKerasModel, setWeight } from './container.js';
import { baseName, matchByName } from './named-weights.js';

/** `topology` is the `modelTopology` of a `model.json`. */
export function openLayersModel(topology: unknown, weights: ReadonlyMap<string, Tensor>): SavedKerasModel {
  const { model_config, keras_version } = Object(topology);
  return {
    spec: model_config ?? topology,
    // TensorFlow.js runs what it converted from Keras 2 by its own rules.
    dialect: dialectOf(keras_version) === 'keras3' ? 'keras3' : 'tfjs',
    loadWeights(model) {
      const [names, values] = [[...weights.keys()], [...weights.values()]];
      const { positions, others } = matchByName(model, names);
      for (const weight of model.allWeights()) {
        const position = positions.get(weight);
        if (position === undefined)
          throw invalidArgument(`"weightsManifest" lacks the weight "${weight.path}"`);
        setWeight(weight, values[position]);
      }
      for (const [layer, found] of others)
        for (const i of found) layer.addOtherWeight(baseName(names[i]), values[i]);
    },
  };
}
