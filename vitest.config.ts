import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const packages = fileURLToPath(new URL('packages', import.meta.url));

export default defineConfig({
  resolve: {
    // Tests run against the sources, so they need no build.
    alias: [
      { find: /^@tensorweave\/([\w-]+)$/, replacement: `${packages}/$1/src/index.ts` },
      { find: /^tensorweave$/, replacement: `${packages}/tensorweave/src/index.ts` },
    ],
  },
  test: {
    include: ['packages/*/test/**/*.test.ts', 'tools/{checks,integration}/**/*.test.ts'],
    execArgv: ['--expose-gc'],
    // Test files share workers, so the sources load once; a test restores any default it changes.
    isolate: false,
    testTimeout: 60_000,
  },
});
