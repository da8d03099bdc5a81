// The files of a `.keras` archive: config.json, metadata.json, model.weights.h5 and assets.
import { decodeUtf8, invalidArgument } from '@tensorweave/tensor';
import type { BuiltLayer } from '../built-layer.js';
import { dataLoss } from '../errors.js';
import { type Group, openHdf5 } from '../hdf5/file.js';
import { dialectOf, parseJson, type SavedKerasModel, setWeight } from './container.js';

const join = (parent: string, path: string): string => [parent, path].filter(Boolean).join('/');

/** The groups by their paths. Keras 2 on Windows joins the parts of a path with backslashes, which makes one name of them. */
function indexGroups(root: Group): Map<string, Group> {
  const groups = new Map([['', root]]);
  for (const [path, group] of groups) {
    for (const name of group.names) {
      const child = /^optimizer\b/.test(name) || /(^|\/)vars$/.test(path) ? undefined : group.child(name);
      if (child) groups.set(join(path, name.replaceAll('\\', '/')), child);
    }
  }
  return groups;
}

class WeightLoader {
  readonly #loaded = new Set<BuiltLayer>();
  /** Each group's path, and those of its ancestors. */
  readonly #paths = new Set<string>();

  constructor(
    private readonly groups: ReadonlyMap<string, Group>,
    private readonly files: ReadonlyMap<string, Uint8Array>,
  ) {
    for (const path of groups.keys())
      for (let end = path.length; end > 0; end = path.lastIndexOf('/', end - 1))
        this.#paths.add(path.slice(0, end));
  }

  /** A layer that several models share is stored with the first. */
  load(layer: BuiltLayer, path: string): void {
    if (this.#loaded.has(layer)) return;
    this.#loaded.add(layer);
    layer.assets = assetsIn(this.files, `assets/${path}/`);
    const vars = this.groups.get(join(path, 'vars'));
    const unread = new Set(vars?.names);
    let position = 0;
    for (const weight of layer.weights) {
      const key = weight.spec.key ?? String(position++);
      const value = vars?.tensor(key);
      if (!value)
        throw dataLoss(`it lacks the weight "${weight.path}", which should be ${join(path, 'vars')}/${key}`);
      setWeight(weight, value);
      unread.delete(key);
    }
    if (layer.others) this.#loadOthers(layer, path, unread);
    else if (unread.size > 0 && position > 0)
      throw invalidArgument(
        `${layer} needs ${layer.weights.length} weights, and the file has ${vars?.names.length} for it`,
      );
    for (const { layer: child, place } of layer.children) {
      const paths = [place.path].flat().map((own) => join(path, own));
      if (paths.length > 0) this.load(child, paths.find((one) => this.#paths.has(one)) ?? paths[0]);
    }
  }

  /** Its own, and then those of its sublayers, by the names of their attributes. */
  #loadOthers(layer: BuiltLayer, path: string, unread: ReadonlySet<string>): void {
    const inOrder = (names: Iterable<string>): string[] =>
      [...names].sort(new Intl.Collator('en', { numeric: true }).compare);
    const add = (group: string, keys: Iterable<string>): void => {
      for (const key of inOrder(keys)) {
        const value = this.groups.get(group)?.tensor(key);
        if (value)
          layer.addOtherWeight(join(group.slice(path.length + 1).replace(/\/?vars$/, ''), key), value);
      }
    };
    const own = join(path, 'vars');
    add(own, unread);
    if (layer.children.length > 0) return;
    const inner = [...this.groups.keys()].filter(
      (one) => one !== own && one.startsWith(`${path}/`) && one.endsWith('/vars'),
    );
    for (const group of inOrder(inner)) add(group, this.groups.get(group)?.names ?? []);
  }
}

/** A function of its own, so that a layer does not keep the file of weights alive. */
function assetsIn(files: ReadonlyMap<string, Uint8Array>, folder: string): BuiltLayer['assets'] {
  return (fileName) => files.get(folder + fileName);
}

/** `files` has the members of the archive by their paths. */
export async function openArchive(files: ReadonlyMap<string, Uint8Array>): Promise<SavedKerasModel> {
  const required = (path: string): Uint8Array => {
    const bytes = files.get(path);
    if (bytes) return bytes;
    throw dataLoss(`it lacks ${path}`);
  };
  const json = (path: string): unknown => parseJson(decodeUtf8(required(path)), `its ${path}`);
  const spec = json('config.json');
  const version = files.has('metadata.json') ? Object(json('metadata.json')).keras_version : 3;
  const root = await openHdf5(required('model.weights.h5'));
  const assets = new Map(
    [...files].flatMap(([path, bytes]) => (path.startsWith('assets/') ? [[path, bytes.slice()]] : [])),
  );
  return {
    spec,
    dialect: dialectOf(version),
    loadWeights: (model) => new WeightLoader(indexGroups(root), assets).load(model, ''),
  };
}
