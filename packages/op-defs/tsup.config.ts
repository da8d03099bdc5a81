import { packageBuild } from '../../tsup.base.js';
import { packedSignatures } from './scripts/pack-signatures.js';

export default packageBuild({
  esbuildPlugins: [
    {
      name: 'pack-signatures',
      setup(build) {
        build.onLoad({ filter: /signature-table\.ts$/ }, () => ({ contents: packedSignatures() }));
      },
    },
  ],
});
