// A model in one HDF5 file, as `model.save('model.h5')` writes it.
import { invalidArgument, type Tensor } from '@tensorweave/tensor';
import { initScope, reverse } from '@tensorweave/unified-api';
import type { BuiltLayer } from '../built-layer.js';
import { dataLoss, unimplemented } from '../errors.js';
import { type Hdf5Object, type Hdf5Objects, openHdf5 } from '../hdf5/file.js';
import type { StoredWeight } from '../state.js';
import { dialectOf, parseJson, type SavedKerasModel, setWeight } from './container.js';
import { baseName, matchByName } from './named-weights.js';

/** A list that is too long for one attribute is split, as `weight_names0`, `weight_names1` and so on. */
function namesIn(group: Hdf5Object | undefined, attribute: string): string[] {
  const whole = group?.strings(attribute);
  if (whole) return whole;
  const parts: string[][] = [];
  for (let part = group?.strings(`${attribute}0`); part; part = group?.strings(`${attribute}${parts.length}`))
    parts.push(part);
  return parts.flat();
}

/** The positions of the weights of each layer that declares none, such as a custom one. */
function otherPositions(
  layer: BuiltLayer,
  names: readonly string[],
  declared: number,
): Map<BuiltLayer, number[]> {
  const [owner] = [...layer.descendants()].filter(({ others }) => others);
  if (!owner) return new Map();
  // Where there is nothing to tell apart, names do not matter.
  if (!layer.isModel && (declared === 0 || owner === layer))
    return new Map([[owner, [...names.keys()].slice(declared)]]);
  return matchByName(layer, names).others;
}

/**
 * Keras goes by position, with the trainable weights first. Its versions differ in the order within a nested model, so
 * there names decide if they leave no doubt.
 */
function loadLayer(layer: BuiltLayer, names: readonly string[], read: (name: string) => Tensor): void {
  const weights = layer.allWeights();
  const others = otherPositions(layer, names, weights.length);
  const foreign = new Set([...others.values()].flat());
  const rest = [...names.keys()].filter((position) => !foreign.has(position));
  if (rest.length !== weights.length)
    throw invalidArgument(`${layer} needs ${weights.length} weights, and the file has ${rest.length} for it`);
  const hasDistinctNames = layer.isModel && new Set(weights.map(({ path }) => path)).size === weights.length;
  const named = hasDistinctNames ? matchByName(layer, names).positions : new Map<StoredWeight, number>();
  const ordered = weights.toSorted((a, b) => Number(b.startsTrainable) - Number(a.startsTrainable));
  const positions =
    named.size === weights.length ? named : new Map(ordered.map((weight, i) => [weight, rest[i]]));
  for (const [weight, position] of positions) setWeight(weight, read(names[position]));
  for (const [owner, found] of others)
    for (const i of found) owner.addOtherWeight(baseName(names[i]), read(names[i]));
}

/** Theano convolves where TensorFlow correlates, so Keras mirrors the kernels of these classes when it loads them. */
function mirrorKernels(model: BuiltLayer): void {
  for (const layer of model.descendants()) {
    if (!/^Conv([123]D|2DTranspose|LSTM2D)$/.test(layer.className)) continue;
    for (const weight of layer.allWeights()) {
      const spatialAxes = [...weight.value.dims.keys()].slice(0, -2);
      weight.value = initScope(() => reverse(weight.value, spatialAxes));
    }
  }
}

function noModelIn(objects: Hdf5Objects): Error {
  const hasWeights =
    namesIn(objects.get(''), 'layer_names').length > 0 ||
    [...objects.keys()].some((path) => /^model_weights$|(^|\/)vars$/.test(path));
  return invalidArgument(
    hasWeights
      ? 'it holds only the weights of a Keras model, and not its layers. In Python, build the model, call load_weights(), and save it whole with model.save("model.keras")'
      : 'it is an HDF5 file with no Keras model in it',
  );
}

/** The bytes of a `.h5` file, whatever it is named. */
export async function openH5(bytes: Uint8Array): Promise<SavedKerasModel> {
  const objects = await openHdf5(bytes);
  const attribute = (name: string): string | undefined =>
    (objects.get('')?.strings(name) ?? objects.get('model_weights')?.strings(name))?.[0];
  const [config, version] = [attribute('model_config'), attribute('keras_version')];
  if (config === undefined) throw noModelIn(objects);
  if (/^[01]\./.test(version ?? ''))
    throw unimplemented(
      `it is from Keras ${version}, and only Keras 2.0 and later is read. Load it in Keras 2, and save it again`,
    );
  return {
    spec: parseJson(config, 'its "model_config"'),
    dialect: dialectOf(version),
    loadWeights(model) {
      for (const layer of new Set(model.children.map((child) => child.layer))) {
        const group = `model_weights/${layer.name}`;
        const hasWeights = [...layer.descendants()].some(
          ({ weights, others }) => others || weights.length > 0,
        );
        if (!hasWeights) continue;
        loadLayer(layer, namesIn(objects.get(group), 'weight_names'), (name) => {
          const value = objects.get(`${group}/${name}`.replace(/\/+/g, '/'))?.read?.();
          if (value) return value;
          throw dataLoss(`it lacks the weight "${name}" of ${layer}`);
        });
      }
      if (attribute('backend') === 'theano') mirrorKernels(model);
    },
  };
}
