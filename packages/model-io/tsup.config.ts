import { JOINED, packageBuild } from '../../tsup.base.js';

// Split at each `import()`, a load would take 14 more files, which costs Node more than parsing them all in one.
// Only the image decoders stay apart, since they import a library.
export default packageBuild({
  entry: { index: 'src/index.ts', kernels: 'src/images/kernels.ts' },
  splitting: false,
  esbuildOptions(options, context) {
    JOINED.esbuildOptions?.(options, context);
    if (options.format === 'esm') options.external = ['./kernels.js'];
  },
});
