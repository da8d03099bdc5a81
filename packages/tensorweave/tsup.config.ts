import { CORE_FAMILIES, fewerChunks } from '../../tools/build/cores.js';
import { packageBuild } from '../../tsup.base.js';

const isInCores = (specifier: string): boolean =>
  specifier === './rest.generated.js' ||
  CORE_FAMILIES.some((name) => specifier === `./families/${name}.generated.js`);

// The engine stays lazy, and so is parsed while the model's file is read.
export default packageBuild({
  entry: ['src/index.ts', 'src/slim.ts', 'src/bin.ts'],
  esbuildPlugins: [fewerChunks((specifier) => !isInCores(specifier))],
});
