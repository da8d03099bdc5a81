import { fewerChunks } from '../../tools/build/cores.js';
import { packageBuild } from '../../tsup.base.js';

// The image decoders are large, and import a library.
export default packageBuild({
  esbuildPlugins: [fewerChunks((specifier) => ['./kernels.js', './decode.js'].includes(specifier))],
});
