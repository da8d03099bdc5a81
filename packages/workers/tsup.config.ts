import { joinWorkerScript } from '../../tools/build/worker-script.js';
import { packageBuild } from '../../tsup.base.js';

const [esm, cjs, modules] = packageBuild();

export default [
  // CommonJS starts this script too.
  { ...esm, entry: ['src/index.ts', 'src/tensorweave-worker.ts'] },
  cjs,
  {
    ...modules,
    plugins: [...(modules.plugins ?? []), { name: 'worker-script', buildEnd: joinWorkerScript }],
  },
];
