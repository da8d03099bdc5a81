// Joins declaration files into the one that a package publishes.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type InputOptions, rollup } from 'rollup';
import { dts } from 'rollup-plugin-dts';

/** Lets users compile against `Symbol.dispose` whatever their own `lib`. */
const BANNER = '/// <reference lib="esnext.disposable" />';

/** Writes index.d.ts and index.d.cts into `folder`. */
export async function joinTypes(folder: string, { plugins, ...options }: InputOptions): Promise<void> {
  const bundle = await rollup({
    ...options,
    plugins: [plugins, dts({ respectExternal: true })],
    // Types may refer to each other in a circle; any other warning means that the result is wrong.
    onLog: (level, log, report) => {
      if (!['CIRCULAR_DEPENDENCY', 'UNUSED_EXTERNAL_IMPORT'].includes(log.code ?? ''))
        report(level === 'warn' ? 'error' : level, log);
    },
  });
  const { output } = await bundle.generate({ format: 'es', banner: BANNER });
  mkdirSync(folder, { recursive: true });
  for (const file of ['index.d.ts', 'index.d.cts']) writeFileSync(join(folder, file), output[0].code);
}
