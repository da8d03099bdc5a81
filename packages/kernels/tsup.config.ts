import { packageBuild } from '../../tsup.base.js';

export default packageBuild({
  entry: { index: 'src/index.ts', 'browser-regex': 'src/browser/regex.ts' },
  external: ['#re2js'],
});
