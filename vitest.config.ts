import { fileURLToPath } from 'node:url';
import { defineConfig, type TestProjectConfiguration } from 'vitest/config';

const packages = fileURLToPath(new URL('packages', import.meta.url));

const project = (name: string, include: string[]): TestProjectConfiguration => ({
  extends: true,
  test: { name, include },
});

export default defineConfig({
  resolve: {
    // Tests run against the sources, so they need no build.
    alias: [
      { find: /^@tensorweave\/([\w-]+)$/, replacement: `${packages}/$1/src/index.ts` },
      {
        find: /^(?:@tensorweave\/|(?=tensorweave\/))([\w-]+)\/([\w/-]+)$/,
        replacement: `${packages}/$1/src/$2.ts`,
      },
      { find: /^tensorweave$/, replacement: `${packages}/tensorweave/src/index.ts` },
    ],
  },
  test: {
    execArgv: ['--expose-gc'],
    // Test files share workers, so the sources load once; a test restores any default it changes.
    isolate: false,
    // The default leaves a core free, which on two cores is half of them.
    maxWorkers: '100%',
    testTimeout: 60_000,
    projects: [
      // `npm test` runs these, which need only Node.
      project('unit', [
        'packages/*/test/**/*.test.ts',
        'tools/{checks,integration}/**/*.test.ts',
        'examples/*/*.test.js',
      ]),
      // These start many processes. `.ci/run` installs what most need: TensorFlow, Chromium and its Vulkan driver.
      project('system', ['tools/{shipped,tensorflow,browser,install,webgpu}/**/*.test.ts']),
    ],
  },
});
