// Joins declaration files into the one that a package publishes.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { type InputOptions, rollup } from 'rollup';
import { dts } from 'rollup-plugin-dts';

/** Lets users compile against `Symbol.dispose` whatever their own `lib`. */
const BANNER = '/// <reference lib="esnext.disposable" />';

/** Writes `stem` with the extensions .d.ts and .d.cts. */
export async function joinTypes(stem: string, { plugins, ...options }: InputOptions): Promise<void> {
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
  mkdirSync(dirname(stem), { recursive: true });
  for (const extension of ['.d.ts', '.d.cts']) writeFileSync(stem + extension, output[0].code);
}
