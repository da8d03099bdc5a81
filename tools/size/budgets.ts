// How large an import may be in a user's bundle, in gzipped kB.
import type { BuildOptions } from 'esbuild';
import { findPackage } from '../build/workspace.js';
import type { Import } from './measure.js';

export interface Budget extends Import {
  /** For what a page loads before it can run the importing module. */
  readonly kilobytes: number;
  /** For all the chunks that are loaded on demand. */
  readonly lazyKilobytes: number;
}

const budget = (
  names: string,
  from: string,
  kilobytes: number,
  lazyKilobytes = 0,
  options?: BuildOptions,
): Budget => ({
  names,
  from,
  kilobytes,
  lazyKilobytes,
  options,
});

const whole = (id: string, kilobytes: number, lazyKilobytes?: number, options?: BuildOptions): Budget =>
  budget('*', id === 'tensorweave' ? id : `@tensorweave/${id}`, kilobytes, lazyKilobytes, options);

/** Packages for Node alone are never bundled, so only their own code counts. */
const ownCode = (id: string): BuildOptions => {
  const { dependencies, peerDependencies } = findPackage(id)?.manifest ?? {};
  return { platform: 'node', external: Object.keys({ ...dependencies, ...peerDependencies }) };
};

/** What these cost up front is promised to users, in docs/installing.md. */
export const PROMISED: readonly Budget[] = [
  whole('should-use', 6),
  whole('trace-type', 12),
  budget('{ mergeHandleData }', '@tensorweave/handle-data', 2),
  budget('{ withRank }', '@tensorweave/shape-registry', 2),
  budget('{ BareGraph }', '@tensorweave/graph-core/bare', 25),
  budget('{ Graph }', '@tensorweave/graph-core', 95),
  budget('{ shouldUseResult }', 'tensorweave', 4),
  budget('{ tensor }', 'tensorweave', 8),
  budget('{ decodeNpy }', 'tensorweave', 15),
  budget('{ loadCheckpoint }', 'tensorweave', 45, 8),
  budget('{ loadModel, tensor }', 'tensorweave', 320, 230),
  budget('{ loadModel, tensor }', 'tensorweave/slim', 100, 460),
];

/** All that `tensorweave/slim` fetches to run the digits model, a convolutional network from Keras. */
export const SLIM_AFTER_A_RUN = {
  names: '{ loadModel, tensor }',
  from: 'tensorweave/slim',
  program: `const fs = process.getBuiltinModule('fs');
    const names = ['saved_model.pb', 'variables/variables.index', 'variables/variables.data-00000-of-00001'];
    const files = names.map((name) => [name, fs.readFileSync('examples/digits/model/' + name)]);
    const model = await lib.loadModel(Object.fromEntries(files), { threads: 1 });
    model.signatures.serving_default(lib.tensor(new Float32Array(64), { shape: [1, 8, 8, 1] }));`,
  kilobytes: 175,
};

/** These leave a little room: raise one when it is worth it. */
export const WHOLE_PACKAGES: readonly Budget[] = [
  whole('tensor', 8),
  whole('handle-data', 22),
  whole('protos', 30),
  whole('op-defs', 52),
  whole('shape-registry', 84),
  whole('graph-core', 145),
  whole('graph-passes', 40),
  whole('kernels', 170),
  whole('compiler', 28),
  whole('wasm', 48),
  whole('native', 15, 0, ownCode('native')),
  whole('runtime', 275),
  whole('unified-api', 335),
  whole('autodiff', 325),
  whole('keras', 380, 45),
  whole('tflite', 56),
  whole('model-io', 395, 175),
  whole('workers', 370, 185),
  whole('webgpu', 360, 205),
  whole('unified-api-testutil', 325),
  whole('remote', 11, 0, ownCode('remote')),
  whole('cli', 78, 0, ownCode('cli')),
  whole('tensorweave', 485, 160),
];

export const BUDGETS: readonly Budget[] = [...PROMISED, ...WHOLE_PACKAGES];
