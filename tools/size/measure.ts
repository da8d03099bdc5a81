// How large the built packages are in a user's bundle, and how large they may be.
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { type BuildOptions, build } from 'esbuild';
import { findPackage, root } from '../build/workspace.js';

export interface Budget {
  readonly name: string;
  /** Gzipped, with everything that it imports. */
  readonly kilobytes: number;
  /** The module that is bundled. */
  readonly source: string;
  readonly options?: BuildOptions;
}

/** A module that exports all of a built package. */
export const exportsOf = (id: string): string => `export * from '../packages/${id}/dist/index.js'`;

const whole = (name: string, kilobytes: number, options?: BuildOptions): Budget => ({
  name,
  kilobytes,
  source: exportsOf(name),
  options,
});

/** Packages for Node alone are never bundled, so only their own code counts. */
const OWN_CODE: BuildOptions = { platform: 'node', packages: 'external' };

/** graph-core's and loadModel's are promises to users. The others leave a little room: raise one when it is worth it. */
export const BUDGETS: readonly Budget[] = [
  whole('should-use', 6),
  whole('trace-type', 12),
  whole('tensor', 8),
  whole('handle-data', 22),
  whole('protos', 30),
  whole('op-defs', 52),
  whole('shape-registry', 84),
  whole('graph-core', 120),
  whole('kernels', 122),
  whole('wasm', 42),
  whole('runtime', 220),
  whole('unified-api', 250),
  whole('autodiff', 250),
  whole('model-io', 325),
  whole('unified-api-testutil', 250),
  whole('remote', 11, OWN_CODE),
  whole('cli', 75, OWN_CODE),
  whole('tensorweave', 370),
  { name: 'loadModel', kilobytes: 272, source: "export { loadModel, tensor } from 'tensorweave'" },
];

export interface Bundle {
  readonly code: string;
  readonly kilobytes: number;
  /** The ids of our packages that are in it. */
  readonly packages: readonly string[];
}

/** One minified file for a browser, with even the code that is imported on demand. */
export async function bundle(source: string, options: BuildOptions = {}): Promise<Bundle> {
  const { outputFiles, metafile } = await build({
    stdin: { contents: source, resolveDir: join(root, 'examples') },
    absWorkingDir: root,
    // The root's tsconfig.json would lead to the sources, and users get the built files.
    tsconfigRaw: {},
    bundle: true,
    minify: true,
    format: 'esm',
    platform: 'browser',
    logLevel: 'error',
    ...options,
    metafile: true,
    write: false,
  });
  const [{ inputs }] = Object.values(metafile.outputs);
  const ids = Object.keys(inputs).flatMap((file) =>
    inputs[file].bytesInOutput > 0 ? (findPackage(file.split('/')[1])?.id ?? []) : [],
  );
  return {
    code: outputFiles[0].text,
    kilobytes: gzipSync(outputFiles[0].contents, { level: 9 }).length / 1000,
    packages: [...new Set(ids)].sort(),
  };
}
