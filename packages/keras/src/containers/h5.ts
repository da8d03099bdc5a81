// A model in one HDF5 file, as `model.save('model.h5')` writes it.
import { invalidArgument, type Tensor } from '@tensorweave/tensor';
import type { BuiltLayer } from '../built-layer.js';
import { dataLoss } from '../errors.js';
import { type Group, openHdf5 } from '../hdf5/file.js';
import { dialectOf, parseJson, type SavedKerasModel, setWeight, weightsOnly } from './container.js';
import { baseName, matchByName } from './named-weights.js';

/** A list that is too long for one attribute is split, as `weight_names0`, `weight_names1` and so on. */
function namesIn(group: Group, attribute: string): string[] {
  const whole = group.strings(attribute);
  if (whole) return whole;
  const parts: string[][] = [];
  for (let part = group.strings(`${attribute}0`); part; part = group.strings(`${attribute}${parts.length}`))
    parts.push(part);
  return parts.flat();
}

/** Keras goes by position, with the trainable weights first. Names decide if they leave no doubt, since old versions differ in the order. */
function loadLayer(layer: BuiltLayer, names: readonly string[], read: (name: string) => Tensor): void {
  const weights = layer.allWeights();
  const { positions, others } = matchByName(layer, names);
  const owners = [...layer.descendants()].filter((inner) => inner.others);
  // A lone custom layer has whatever the others leave, under any name.
  if (owners.length > 0 && !layer.isModel && (weights.length === 0 || owners[0] === layer)) {
    others.clear();
    others.set(owners[0], [...names.keys()].slice(weights.length));
  }
  const foreign = new Set([...others.values()].flat());
  const rest = [...names.keys()].filter((position) => !foreign.has(position));
  if (rest.length !== weights.length)
    throw invalidArgument(`${layer} needs ${weights.length} weights, and the file has ${rest.length} for it`);
  const ordered = [true, false].flatMap((trainable) =>
    weights.filter((weight) => weight.startsTrainable === trainable),
  );
  const isNamed = layer.isModel && positions.size === weights.length;
  for (const [i, weight] of ordered.entries())
    setWeight(weight, read(names[isNamed ? (positions.get(weight) as number) : rest[i]]));
  for (const [owner, found] of others)
    for (const i of found) owner.addOtherWeight(baseName(names[i]), read(names[i]));
}

/** The bytes of a `.h5` file, whatever it is named. */
export async function openH5(bytes: Uint8Array): Promise<SavedKerasModel> {
  const root = await openHdf5(bytes);
  const [config] = root.strings('model_config') ?? [];
  const stored = root.group('model_weights');
  if (config === undefined || !stored) {
    const hasWeights =
      namesIn(root, 'layer_names').length > 0 ||
      ['vars', 'layers', 'model_weights', '_layer_checkpoint_dependencies'].some((name) => root.has(name));
    throw hasWeights ? weightsOnly() : invalidArgument('it is an HDF5 file with no Keras model in it');
  }
  return {
    spec: parseJson(config, 'its "model_config"'),
    dialect: dialectOf((root.strings('keras_version') ?? stored.strings('keras_version'))?.[0]),
    loadWeights(model) {
      for (const { layer } of model.children) {
        const isLoaded =
          layer.allWeights().length === 0 && ![...layer.descendants()].some(({ others }) => others);
        if (isLoaded) continue;
        const group = stored.group(layer.name);
        const names = group ? namesIn(group, 'weight_names') : [];
        loadLayer(layer, names, (name) => {
          const value = group?.tensor(name);
          if (value) return value;
          throw dataLoss(`it lacks the weight "${name}" of ${layer}`);
        });
      }
    },
  };
}
