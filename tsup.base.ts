import { defineConfig, type Options } from 'tsup';

/** How every package's ESM and CommonJS are built. tools/build/types.ts writes the types of all of them at once. */
export function packageBuild(overrides: Options = {}): ReturnType<typeof defineConfig> {
  return defineConfig({
    entry: ['src/index.ts'],
    format: ['esm', 'cjs'],
    target: 'es2022',
    clean: ['!*.d.{ts,cts}'],
    ...overrides,
  });
}
