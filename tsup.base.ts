import { defineConfig, type Options } from 'tsup';

/** How every package is built: ESM, CommonJS and types. */
export function packageBuild(overrides: Options = {}): ReturnType<typeof defineConfig> {
  return defineConfig({
    entry: ['src/index.ts'],
    format: ['esm', 'cjs'],
    target: 'es2022',
    clean: true,
    // Without this, each CommonJS entry gets its own copy of shared modules.
    splitting: true,
    dts: {
      // tsup 8 sets baseUrl, which TypeScript 6 rejects.
      compilerOptions: { ignoreDeprecations: '6.0' },
      // Lets users compile against Symbol.dispose whatever their own `lib`.
      banner: '/// <reference lib="esnext.disposable" />',
    },
    ...overrides,
  });
}
