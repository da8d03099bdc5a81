// The files of a `.keras` archive: config.json, metadata.json, the weights, and assets.
import { decodeUtf8, invalidArgument, type Tensor } from '@tensorweave/tensor';
import type { BuiltLayer } from '../built-layer.js';
import { dataLoss, unimplemented } from '../errors.js';
import { openHdf5 } from '../hdf5/file.js';
import { dialectOf, parseJson, type SavedKerasModel, setWeight } from './container.js';

/** The members of a zip file, or the files of a folder. */
export interface ArchiveFiles {
  /** Undefined if there is no such file. */
  find(path: string): Promise<Uint8Array | undefined>;
  /** Absent if the files cannot be listed. */
  readonly paths?: readonly string[] | undefined;
}

/** By the path of each object that was saved: what reads its own variables, by their keys. */
type SavedObjects = Map<string, Map<string, () => Tensor>>;

const join = (parent: string, path: string): string => [parent, path].filter(Boolean).join('/');

/** Keras 2 on Windows joins the parts of a path with backslashes. */
async function addObjects(saved: SavedObjects, file: Uint8Array): Promise<void> {
  for (const [stored, { read }] of await openHdf5(file)) {
    const parts = stored.split(/[\\/]/);
    const [group, key] = read ? parts.splice(-2) : [];
    for (let length = 0; length <= parts.length; length++) {
      const path = parts.slice(0, length).join('/');
      if (!saved.has(path)) saved.set(path, new Map());
    }
    if (read && group === 'vars') saved.get(parts.join('/'))?.set(key, read);
  }
}

class WeightLoader {
  readonly #loaded = new Set<BuiltLayer>();

  constructor(
    private readonly saved: SavedObjects,
    private readonly assets: ReadonlyMap<string, Uint8Array>,
  ) {}

  /** A layer that several models share is stored with the first. */
  load(layer: BuiltLayer, path: string): void {
    if (this.#loaded.has(layer)) return;
    this.#loaded.add(layer);
    layer.assets = assetsIn(this.assets, `assets/${path}/`);
    const unread = new Map(this.saved.get(path));
    let position = 0;
    for (const weight of layer.weights) {
      const key = weight.spec.key ?? String(position++);
      const read = unread.get(key);
      if (!read)
        throw dataLoss(`it lacks the weight "${weight.path}", which should be ${join(path, 'vars')}/${key}`);
      setWeight(weight, read());
      unread.delete(key);
    }
    if (layer.others) this.#loadOthers(layer, path, unread);
    else if (unread.size > 0 && position > 0)
      throw invalidArgument(
        `${layer} needs ${position} weights, and the file has ${position + unread.size} for it`,
      );
    for (const { layer: child, place } of layer.children) {
      const paths = [place.path].flat().map((own) => join(path, own));
      if (paths.length > 0) this.load(child, paths.find((one) => this.saved.has(one)) ?? paths[0]);
    }
  }

  /** Its own, and then those of its sublayers, by the names of their attributes. */
  #loadOthers(layer: BuiltLayer, path: string, own: ReadonlyMap<string, () => Tensor>): void {
    const inner =
      layer.children.length > 0 ? [] : [...this.saved].filter(([other]) => other.startsWith(`${path}/`));
    for (const [group, variables] of [[path, own] as const, ...inNaturalOrder(inner)])
      for (const [key, read] of inNaturalOrder([...variables]))
        layer.addOtherWeight(join(group.slice(path.length + 1), key), read());
  }
}

/** HDF5 lists `10` before `2`. */
const inNaturalOrder = <Value>(entries: [string, Value][]): [string, Value][] =>
  entries.sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }));

/** A function of its own, so that a layer does not keep the file of weights alive. */
function assetsIn(assets: ReadonlyMap<string, Uint8Array>, folder: string): BuiltLayer['assets'] {
  return (fileName) => assets.get(folder + fileName);
}

async function findJson(files: ArchiveFiles, path: string): Promise<unknown> {
  const bytes = await files.find(path);
  return bytes && parseJson(decodeUtf8(bytes), `its ${path}`);
}

async function readObjects(files: ArchiveFiles): Promise<SavedObjects> {
  const saved: SavedObjects = new Map();
  const whole = await files.find('model.weights.h5');
  if (whole) {
    await addObjects(saved, whole);
    return saved;
  }
  const index = await findJson(files, 'model.weights.json');
  if (!index && files.paths?.includes('model.weights.npz'))
    throw unimplemented(
      'its weights are in model.weights.npz; save it again with the default weights_format',
    );
  if (!index)
    throw invalidArgument(
      'it has the layers of a Keras model, and no model.weights.h5 with their weights. Save the model whole with model.save("model.keras")',
    );
  for (const path of new Set(
    Object.values(Object(index).weight_map ?? {})
      .flat()
      .map(String),
  )) {
    const shard = await files.find(path);
    if (!shard) throw dataLoss(`it lacks ${path}, a shard of its weights`);
    await addObjects(saved, shard);
  }
  return saved;
}

async function readAssets(files: ArchiveFiles, saved: SavedObjects): Promise<Map<string, Uint8Array>> {
  // Of Keras's own layers, only those with a vocabulary have an asset.
  const likely = [...saved.keys()]
    .filter((path) => /(lookup|vectorization)\w*$/.test(path))
    .map((path) => `assets/${path}/vocabulary.txt`);
  const assets = new Map<string, Uint8Array>();
  for (const path of files.paths?.filter((one) => one.startsWith('assets/')) ?? likely) {
    const bytes = await files.find(path);
    // A copy, since a view would keep the whole archive alive.
    if (bytes) assets.set(path, new Uint8Array(bytes));
  }
  return assets;
}

export async function openArchive(files: ArchiveFiles): Promise<SavedKerasModel> {
  const spec = await findJson(files, 'config.json');
  if (spec === undefined)
    throw invalidArgument('it has no config.json, which lists the layers of a Keras model');
  const saved = await readObjects(files);
  const { keras_version = 3 } = Object(await findJson(files, 'metadata.json'));
  const assets = await readAssets(files, saved);
  return {
    spec,
    dialect: dialectOf(keras_version),
    loadWeights: (model) => new WeightLoader(saved, assets).load(model, ''),
  };
}
