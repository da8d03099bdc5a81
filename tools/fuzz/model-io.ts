// Feeds the readers of model-io damaged fixtures, and fails if one takes long or if anything but our error comes out:
// `npm run fuzz:model-io [-- RUNS SEED TARGET...]`.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { unzipSync } from 'fflate';
import * as tw from 'tensorweave';
import { viewOf } from '../../packages/model-io/src/bytes.js';
import { readTable } from '../../packages/model-io/src/checkpoint/table-reader.js';
import { writeTable } from '../../packages/model-io/src/checkpoint/table-writer.js';
import { crc32 } from '../../packages/model-io/src/crc.js';
import { decodeFile } from '../../packages/model-io/src/images/decode.js';
import { denseModel, tableModel } from '../../packages/model-io/test/tfjs-model.js';
import { damaged, isRefusal } from './damage.js';
import { damagedKerasFiles, loadAndRunKeras } from './keras.js';
import { damagedTfliteFiles, loadAndRunTflite } from './tflite.js';

type Files = Record<string, Uint8Array>;

const [numRuns = 5000, seed = 1] = process.argv.slice(2, 4).map(Number);
const chosen = process.argv.slice(4);
const TIME_LIMIT_MS = 200;
const HANG_MS = 5000;

const fixtures = fileURLToPath(new URL('../../packages/model-io/test/fixtures/', import.meta.url));
const read = (path: string): Uint8Array => new Uint8Array(readFileSync(fixtures + path));
const answers = JSON.parse(readFileSync(`${fixtures}answers.json`, 'utf8'));

function filesIn(folder: string, prefix = ''): Files {
  const names = readdirSync(fixtures + folder, { recursive: true, encoding: 'utf8' });
  const kept = names.filter(
    (name) => name.startsWith(prefix) && statSync(`${fixtures}${folder}/${name}`).isFile(),
  );
  return Object.fromEntries(kept.map((name) => [name, read(`${folder}/${name}`)]));
}

/** Most splices break a message's framing at once. A changed byte more often leaves it whole, and wrong. */
function mutated(file: Uint8Array, byte: fc.Arbitrary<number> = fc.nat(255)): fc.Arbitrary<Uint8Array> {
  const change = fc.tuple(fc.noBias(fc.nat(Math.max(file.length - 1, 0))), byte);
  const changed = fc.array(change, { minLength: 1, maxLength: 3 }).map((changes) => {
    const bytes = file.slice();
    for (const [at, value] of changes) bytes[at] = value;
    return bytes;
  });
  return fc.oneof({ arbitrary: changed, weight: 4 }, { arbitrary: fc.noBias(damaged(file)), weight: 1 });
}

const character = fc.constantFrom(...'0123456789-,."[]{}()ae ').map((text) => text.charCodeAt(0));
const withMutated = (files: Files, name: string, byte?: fc.Arbitrary<number>): fc.Arbitrary<Files> =>
  mutated(files[name], byte).map((bytes) => ({ ...files, [name]: bytes }));

/** Damages one entry of an index and writes it with right checksums, which reaches what lies behind them. */
async function withMutatedEntry(files: Files, index: string): Promise<fc.Arbitrary<Files>> {
  const table = await readTable(files[index]);
  const tables = [...table].map(([key, value]) =>
    mutated(value).map((bytes) => new Map(table).set(key, bytes)),
  );
  return fc.oneof(...tables).map((changed) => ({ ...files, [index]: writeTable(changed) }));
}

async function checkpoints(prefix: string, index: string): Promise<fc.Arbitrary<Files>> {
  const found = filesIn('checkpoints', prefix);
  const files = { ...found, checkpoint: new TextEncoder().encode(`model_checkpoint_path: "${prefix}"`) };
  return fc.oneof(
    await withMutatedEntry(files, index),
    ...Object.keys(found).map((name) => withMutated(files, name)),
  );
}

function tfjsModels(model: Record<string, Uint8Array | string>): fc.Arbitrary<Files> {
  const json = new TextEncoder().encode(JSON.stringify(JSON.parse(model['model.json'] as string)));
  const files = { ...model, 'model.json': json } as Files;
  return fc.oneof(
    ...Object.keys(files).map((name) =>
      withMutated(files, name, name.endsWith('.json') ? character : undefined),
    ),
  );
}

async function loadAndRun(files: Files, inputs: Record<string, tw.TensorValue>): Promise<void> {
  const model = await tw.loadModel(files, { timeoutMs: TIME_LIMIT_MS });
  for (const name of Object.keys(model.signatures)) model.missingOps(name);
  model.signatures.serving_default?.(inputs, { timeoutMs: TIME_LIMIT_MS });
  model.variables.map((variable) => variable.read());
}

async function fuzz<Input>(
  name: string,
  inputs: fc.Arbitrary<Input>,
  use: (input: Input) => unknown,
): Promise<void> {
  if (chosen.length > 0 && !chosen.includes(name)) return;
  let [accepted, slowest] = [0, 0];
  const property = fc.asyncProperty(inputs, async (input) => {
    const start = performance.now();
    try {
      await use(input);
      accepted++;
    } catch (error) {
      if (!isRefusal(error)) throw error;
    }
    slowest = Math.max(slowest, performance.now() - start);
    if (slowest > HANG_MS) throw new Error(`one input took ${slowest} ms`);
  });
  const {
    failed,
    errorInstance,
    numRuns: runs,
  } = await fc.check(property, { numRuns, seed, endOnFailure: true });
  if (failed) process.exitCode = 1;
  if (failed) console.error(`${name}: run ${runs} failed with`, errorInstance);
  else
    console.log(
      `${name}: ${runs} inputs, ${accepted} accepted and the rest refused, the slowest in ${Math.round(slowest)} ms`,
    );
}

const readAll = async (files: Files): Promise<unknown> => (await tw.loadCheckpoint(files)).readAll();
await fuzz('checkpoint', await checkpoints('dtypes', 'dtypes.index'), readAll);
await fuzz('sliced', await checkpoints('sliced', 'sliced.index'), readAll);
await fuzz('first-format', await checkpoints('first-format', 'first-format'), readAll);

const archives = ['numpy/plain.npz', 'numpy/odd.npz'].map(read);
const arrays = archives.flatMap((archive) => Object.values(unzipSync(archive)));
await fuzz(
  'npy',
  fc.oneof(...arrays.flatMap((file) => [mutated(file), mutated(file, character)])),
  tw.decodeNpy,
);
await fuzz('npz', fc.oneof(...archives.map((file) => mutated(file))), tw.decodeNpz);

for (const name of Object.keys(answers)) {
  await fuzz(name, withMutated(filesIn(name), 'saved_model.pb'), (files) =>
    loadAndRun(files, answers[name].inputs),
  );
}
const { inputs } = answers.session;
await fuzz('frozen', withMutated(filesIn('frozen'), 'graph.pb'), (files) => loadAndRun(files, inputs));
await fuzz('text', withMutated(filesIn('frozen', 'graph.pbtxt'), 'graph.pbtxt', character), (files) =>
  loadAndRun(files, inputs),
);
await fuzz('tfjs', tfjsModels(denseModel()), (files) => loadAndRun(files, { features: [[1, 2]] }));
await fuzz('tfjs-table', tfjsModels(tableModel(true)), (files) => loadAndRun(files, { words: ['a'] }));

tw.setLimits({ maxTensorBytes: 2 ** 24 });
for (const [name, files] of Object.entries(await damagedKerasFiles(mutated)))
  await fuzz(name, files, (file) => loadAndRunKeras(file, TIME_LIMIT_MS));
await fuzz('tflite', damagedTfliteFiles(mutated), (file) => loadAndRunTflite(file, TIME_LIMIT_MS));

const images = Object.entries(filesIn('images'));
const damagedImages = (suffix: string): fc.Arbitrary<Uint8Array> =>
  fc.oneof(...images.filter(([name]) => name.endsWith(suffix)).map(([, file]) => mutated(file)));

/** Makes the checksums of a PNG's chunks right, which reaches what lies behind them. */
function withRightChecksums(png: Uint8Array): Uint8Array {
  const view = viewOf(png);
  for (let at = 8; at + 12 <= png.length && at + 12 + view.getUint32(at) <= png.length; ) {
    const end = at + 8 + view.getUint32(at);
    view.setUint32(end, crc32(png.subarray(at + 4, end)));
    at = end + 4;
  }
  return png;
}

const decodeOptions = fc.record({
  channels: fc.constantFrom(0, 1, 3),
  ratio: fc.constantFrom(1, 2, 4, 8),
  accurate: fc.boolean(),
  recoverTruncated: fc.boolean(),
  acceptableFraction: fc.constantFrom(0, 1),
  allFrames: fc.boolean(),
});
for (const [name, files] of Object.entries({
  jpeg: damagedImages('.jpg'),
  png: damagedImages('.png').map(withRightChecksums),
  gif: damagedImages('.gif'),
  bmp: damagedImages('.bmp'),
})) {
  await fuzz(name, fc.tuple(files, decodeOptions), ([bytes, options]) => decodeFile(bytes, options));
}
