// How every package is built. tools/build/types.ts writes the types of all of them at once.
import type { Options } from 'tsup';
import { splitMainEntry, withDirectImports } from './tools/build/barrels.js';
import { coreEntry, withCoreImports } from './tools/build/cores.js';

/**
 * In a joined file, esbuild calls a class that names itself `_Tensor` or `Tensor2`, which would show in messages and in
 * the console. Its own `keepNames` mends that by wrapping every function, at a cost to each import and closure.
 */
const keepClassNames = (code: string): string =>
  code.replace(/^( *)(?:var )?(\w+) = class (_\2|\2\d+)\b[\s\S]*?^\1\};/gm, (text, _indent, name, alias) =>
    text.replace(new RegExp(`\\b${alias}\\b`, 'g'), name),
  );

/** A file per source file, for bundlers, which find it under the `module` condition and drop each unused file whole. */
const SEPARATE_MODULES: Options = {
  entry: ['src/**/*.{ts,js}', '!**/*.d.ts'],
  outDir: 'dist/modules',
  format: 'esm',
  target: 'es2022',
  bundle: false,
  clean: true,
  plugins: [
    {
      name: 'barrels',
      buildEnd: splitMainEntry,
      renderChunk: (code, { path }) =>
        /modules.index\.js$/.test(path) ? undefined : { code: withDirectImports(code) },
    },
  ],
};

/** The modules joined, as ESM and CommonJS, for Node: it spends longer on finding a file than on parsing it. */
export const JOINED: Options = {
  entry: ['src/index.ts'],
  format: ['esm', 'cjs'],
  target: 'es2022',
  clean: true,
  plugins: [{ name: 'keep-class-names', renderChunk: (code) => ({ code: keepClassNames(code) }) }],
  esbuildOptions(options) {
    if (options.format !== 'cjs') return;
    // Jest's CommonJS loader has no `import()`, so it becomes a late `require`.
    options.supported = { ...options.supported, 'dynamic-import': false };
    // The workers' script is found by these, the second only in a page. A package's `shims` take precedence.
    options.define = {
      'import.meta.dirname': '__dirname',
      'import.meta.url': 'location.href',
      ...options.define,
    };
  },
};

/** `joined` overrides the options of the joined build. */
export function packageBuild(joined: Options = {}): Options[] {
  const esm: Options = {
    ...JOINED,
    entry: { index: 'src/index.ts', ...coreEntry() },
    format: 'esm',
    clean: ['!**/*.{d.ts,d.cts,cjs}', '!modules/**'],
    plugins: [
      ...(JOINED.plugins ?? []),
      { name: 'cores', renderChunk: (code) => ({ code: withCoreImports(code) }) },
    ],
  };
  return [{ ...esm, ...joined }, { ...JOINED, format: 'cjs', clean: false, ...joined }, SEPARATE_MODULES];
}
