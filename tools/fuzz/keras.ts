// The Keras targets of `npm run fuzz:model-io`: each container, damaged, loaded and called.
import fc from 'fast-check';
import { unzipSync, zipSync } from 'fflate';
import * as tw from 'tensorweave';
import {
  configOf,
  inputsOf,
  kerasAnswers,
  kerasFile,
  layersModel,
  withConfig,
} from '../../packages/model-io/test/keras-models.js';

interface Damaged {
  readonly name: string;
  readonly source: tw.Source;
}

type Mutate = (file: Uint8Array, byte?: fc.Arbitrary<number>) => fc.Arbitrary<Uint8Array>;

const byte = fc.oneof(fc.nat(8), fc.nat(255), fc.constantFrom(127, 255));
const oddValue = fc.constantFrom<unknown>(
  null,
  0,
  -1,
  1,
  2,
  3,
  0.5,
  1e9,
  2 ** 53,
  '',
  'same',
  'channels_first',
  '__proto__',
  true,
  false,
  [],
  [0],
  [1e9, 1e9],
  [[1]],
  {},
);

/** Most of an HDF5 file is padding, so the bytes to change are chosen near those that are not zero. */
function damagedHdf5(file: Uint8Array, mutated: Mutate): fc.Arbitrary<Uint8Array> {
  const used = [...file.keys()].filter((at) => file[at] > 0 && file[at] < 32);
  const change = fc.tuple(fc.noBias(fc.nat(used.length - 1)), fc.nat(4), byte);
  const changed = fc.array(change, { minLength: 1, maxLength: 3 }).map((changes) => {
    const bytes = file.slice();
    for (const [i, offset, value] of changes) bytes[used[i] + offset] = value;
    return bytes;
  });
  return fc.oneof({ arbitrary: changed, weight: 3 }, { arbitrary: mutated(file, byte), weight: 1 });
}

/** Each place in some JSON that a layer reads, as its holder and its key. */
function placesIn(json: unknown): [object, string][] {
  if (typeof json !== 'object' || json === null) return [];
  return Object.entries(json)
    .filter(([key]) => !/initializer|regularizer|constraint|build_config/.test(key))
    .flatMap(([key, value]) => [[json, key] as [object, string], ...placesIn(value)]);
}

const oddEdit = fc.tuple(fc.noBias(fc.nat()), oddValue).map(([choice, value]) => (config: unknown) => {
  const places = placesIn(config);
  Reflect.set(...places[choice % places.length], value);
});

/** By the name of each target. */
export async function damagedKerasFiles(mutated: Mutate): Promise<Record<string, fc.Arbitrary<Damaged>>> {
  const named = (name: string, sources: fc.Arbitrary<tw.Source>) =>
    sources.map((source) => ({ name, source }));
  const archive = kerasFile('nested-3.keras');
  const members = unzipSync(archive);
  const archives = Object.values(kerasAnswers).flatMap(({ files }) =>
    files.filter((file) => file.endsWith('.keras')),
  );
  const { variables } = await tw.loadModel(kerasFile('nested-2.h5'));
  const weights = variables.map((variable) => [variable.name, variable.read()] as const);
  return {
    h5: fc.oneof(
      ...['convnet-2', 'chunked', 'latest', 'split-names'].map((file) =>
        named('convnet-2', damagedHdf5(kerasFile(`${file}.h5`), mutated)),
      ),
    ),
    'keras-zip': named(
      'nested-3',
      fc.oneof(
        mutated(archive),
        damagedHdf5(members['model.weights.h5'], mutated).map((bytes) =>
          zipSync({ ...members, 'model.weights.h5': bytes }, { level: 0 }),
        ),
      ),
    ),
    'keras-config': fc.oneof(
      ...archives.map((file) =>
        named(
          file.split('.')[0],
          oddEdit.map((edit) => withConfig(file, edit)),
        ),
      ),
    ),
    'tfjs-layers': named(
      'nested-2',
      oddEdit.map((edit) => {
        const config = configOf('nested-2.keras');
        edit(config);
        return layersModel(config, weights);
      }),
    ),
  };
}

export async function loadAndRunKeras({ name, source }: Damaged, timeoutMs: number): Promise<void> {
  const model = await tw.loadModel(source, { timeoutMs });
  model.signatures.serving_default(inputsOf(name), { timeoutMs });
}
