import type { Options } from 'tsup';

/** How every package's ESM and CommonJS are built. tools/build/types.ts writes the types of all of them at once. */
export function packageBuild(overrides: Options = {}): Options {
  return {
    entry: ['src/index.ts'],
    format: ['esm', 'cjs'],
    target: 'es2022',
    clean: ['!*.d.{ts,cts}', '!modules/**'],
    ...overrides,
  };
}

/**
 * A file per source file, for bundlers, which find it under the `module` condition. They drop a whole unused file, but
 * from a joined one neither a namespace of ops nor a class with symbol keys. Node starts faster from the joined one.
 */
export const separateModules: Options = {
  entry: ['src/**/*.ts'],
  outDir: 'dist/modules',
  format: 'esm',
  target: 'es2022',
  bundle: false,
  clean: true,
};
