// Where the repository is, and which packages it publishes.
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

export interface Manifest {
  readonly name: string;
  readonly version: string;
  readonly dependencies?: Readonly<Record<string, string>>;
  readonly peerDependencies?: Readonly<Record<string, string>>;
  readonly [field: string]: unknown;
}

export interface Package {
  /** The name of its folder, such as `graph-core`. */
  readonly id: string;
  readonly folder: string;
  readonly manifest: Manifest;
}

export const root = resolve(import.meta.dirname, '../..');

export const readManifest = (folder: string): Manifest =>
  JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));

export const packages: readonly Package[] = readdirSync(join(root, 'packages')).map((id) => {
  const folder = join(root, 'packages', id);
  return { id, folder, manifest: readManifest(folder) };
});

/** The package with a native addon, which the default install leaves out. */
export const OPT_IN = { id: 'native', folder: 'optional' };

/** Where `npm run pack` puts a package's tarball, within its folder. */
export const tarballPath = ({ id, manifest: { name, version } }: Package): string =>
  join(id === OPT_IN.id ? OPT_IN.folder : '', `${name.replace('@', '').replace('/', '-')}-${version}.tgz`);

/** The packages that are each worth installing alone. */
export const BUILDING_BLOCKS = [
  'graph-core',
  'shape-registry',
  'handle-data',
  'should-use',
  'trace-type',
  'unified-api-testutil',
];

/** The package of ours that has this name or id. */
export const findPackage = (name: string): Package | undefined =>
  packages.find(({ id, manifest }) => id === name || manifest.name === name);

/** The names of a package and of all that installing it brings: our packages at any depth, and what they ask for. */
export function installedWith(name: string, { peers = false } = {}): string[] {
  const names = new Set([findPackage(name)?.manifest.name ?? name]);
  for (const next of names) {
    const { dependencies, peerDependencies } = findPackage(next)?.manifest ?? {};
    for (const dependency in { ...dependencies, ...(peers && peerDependencies) }) names.add(dependency);
  }
  return [...names].sort();
}
