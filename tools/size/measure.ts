// How large the built packages are in a user's bundle.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { type BuildOptions, build } from 'esbuild';
import { findPackage, root } from '../build/workspace.js';

/** A module that takes `names`, such as `*` or `{ Graph }`, from a built package or one of its subpaths. */
export interface Import {
  readonly names: string;
  readonly from: string;
  readonly options?: BuildOptions | undefined;
}

export interface Bundle {
  /** The entry and the chunks that it imports statically. */
  readonly code: string;
  /** The gzipped size of that code. */
  readonly kilobytes: number;
  /** The gzipped size of the chunks that are loaded on demand. */
  readonly lazyKilobytes: number;
  /** What the entry exports. */
  readonly names: readonly string[];
  /** The ids of our packages in `code`. */
  readonly packages: readonly string[];
}

const ENTRY = 'stdin.js';

const gzipped = (files: readonly Uint8Array[]): number =>
  files.length === 0 ? 0 : gzipSync(Buffer.concat(files)).length / 1000;

/** Minified for a browser, with a chunk for each `import()`. */
function optionsFor({ names, from, options }: Import, outdir: string) {
  const id = from.replace('@tensorweave/', '').split('/')[0];
  return {
    // A package can import itself by name.
    stdin: { contents: `export ${names} from '${from}'`, resolveDir: findPackage(id)?.folder },
    absWorkingDir: root,
    outdir,
    // The root's tsconfig.json would lead to the sources, and users get the built files.
    tsconfigRaw: {},
    bundle: true,
    minify: true,
    splitting: true,
    format: 'esm',
    platform: 'browser',
    logLevel: 'error',
    ...options,
  } satisfies BuildOptions;
}

export async function bundle(imported: Import): Promise<Bundle> {
  const { outputFiles, metafile } = await build({
    ...optionsFor(imported, 'out'),
    metafile: true,
    write: false,
  });
  const reachedBy = (...kinds: string[]): Set<string> => {
    const chunks = new Set([`out/${ENTRY}`]);
    for (const chunk of chunks) {
      for (const { path, kind, external } of metafile.outputs[chunk].imports)
        if (kinds.includes(kind) && !external) chunks.add(path);
    }
    return chunks;
  };
  const upFront = reachedBy('import-statement');
  const onDemand = [...reachedBy('import-statement', 'dynamic-import')].filter(
    (chunk) => !upFront.has(chunk),
  );
  const [eager, lazy] = [[...upFront], onDemand].map((chunks) =>
    outputFiles.filter(({ path }) => chunks.some((chunk) => resolve(root, chunk) === path)),
  );
  const ids = [...upFront]
    .flatMap((chunk) => Object.entries(metafile.outputs[chunk].inputs))
    .flatMap(([file, { bytesInOutput }]) =>
      bytesInOutput > 0 ? (findPackage(file.split('/')[1])?.id ?? []) : [],
    );
  return {
    code: eager.map(({ text }) => text).join('\n'),
    kilobytes: gzipped(eager.map(({ contents }) => contents)),
    lazyKilobytes: gzipped(lazy.map(({ contents }) => contents)),
    names: metafile.outputs[`out/${ENTRY}`].exports,
    packages: [...new Set(ids)].sort(),
  };
}

/** Runs `program` with the bundle as `lib`, and gives the gzipped size of all the chunks that were loaded by then. */
export async function kilobytesLoadedBy(imported: Import, program: string): Promise<number> {
  const outdir = mkdtempSync(join(tmpdir(), 'tensorweave-'));
  try {
    const reporting = { banner: { js: 'console.log(import.meta.url);' }, outExtension: { '.js': '.mjs' } };
    await build({ ...optionsFor(imported, outdir), ...reporting });
    const entry = pathToFileURL(join(outdir, ENTRY.replace('.js', '.mjs')));
    const args = ['--input-type=module', '--eval', `const lib = await import('${entry}'); ${program}`];
    const loaded =
      execFileSync(process.execPath, args, { cwd: root, encoding: 'utf8' }).match(/^file:.*/gm) ?? [];
    return gzipped(loaded.map((url) => readFileSync(new URL(url))));
  } finally {
    rmSync(outdir, { recursive: true });
  }
}
