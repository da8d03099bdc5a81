import type { Options } from 'tsup';

/**
 * esbuild calls a class that names itself `_Tensor` or `Tensor2`, which would show in messages and in the console.
 * Its own `keepNames` mends that by wrapping every function, at a cost to each import and closure.
 */
const keepClassNames = (code: string): string =>
  code.replace(/^( *)(?:var )?(\w+) = class (_\2|\2\d+)\b[\s\S]*?^\1\};/gm, (text, _indent, name, alias) =>
    text.replace(new RegExp(`\\b${alias}\\b`, 'g'), name),
  );

/** How every package's ESM and CommonJS are built. tools/build/types.ts writes the types of all of them at once. */
export function packageBuild(overrides: Options = {}): Options {
  return {
    entry: ['src/index.ts'],
    format: ['esm', 'cjs'],
    target: 'es2022',
    clean: ['!*.d.{ts,cts}', '!modules/**'],
    plugins: [{ name: 'keep-class-names', renderChunk: (code) => ({ code: keepClassNames(code) }) }],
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
