// Loads and runs models with 500 MB of weights, each in a new process, and fails if the peak memory of one is over
// 2.2 times that: `npm run scale:model [-- MEGABYTES]`.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import * as tw from 'tensorweave';

const MAX_RATIO = 2.2;
const megabytes = Number(process.argv[2] ?? 500);

/** Runs on the built packages, so that the figure has no compiler in it. */
const MEASURE = `
  import * as tw from 'tensorweave';
  const [path, backend] = process.argv.slice(1);
  const start = performance.now();
  const { serving_default: predict } = (await tw.loadModel(path, { backend })).signatures;
  const loadMs = performance.now() - start;
  const x = tw.ones([1, Object.values(predict.spec.inputs)[0].shape.dims[1]]);
  const [, y] = [0, 1].map(() => Object.values(predict(x))[0].data()[0]);
  console.log(JSON.stringify({ y, loadMs, peak: process.resourceUsage().maxRSS * 1024 }));`;

/** Each layer averages its input and doubles or halves it, so an even number of them give back 1 for ones. */
function weightsOf(layers: number): tw.Tensor[] {
  const width = Math.round(Math.sqrt((megabytes * 1e6) / 4 / layers));
  return Array.from({ length: layers }, (_, layer) => {
    const values = new Float32Array(width * width).fill((layers === 1 ? 1 : layer % 2 ? 2 : 0.5) / width);
    // Equal tensors would be held once.
    values[values.length - 1] *= 1 + layer * 1e-4;
    return new tw.Tensor('float32', [width, width], values);
  });
}

const chain = (weights: readonly (tw.Tensor | tw.Variable)[], x: tw.Tensor): tw.Tensor =>
  weights.reduce<tw.Tensor>((hidden, w) => tw.relu(tw.matMul(hidden, w)), x);

async function writeSavedModel(path: string, weights: tw.Tensor[]): Promise<void> {
  const variables = weights.map((value) => new tw.Variable(value));
  const inputSignature = [tw.tensorSpec([null, weights[0].dims[0]])];
  await tw.saveModel(path, {
    signatures: { serving_default: tw.function((x: tw.Tensor) => chain(variables, x), { inputSignature }) },
  });
}

function writeFrozenGraph(path: string, weights: tw.Tensor[]): void {
  const graph = new tw.Graph();
  const attrs = { dtype: 'float32', shape: [null, weights[0].dims[0]] };
  tw.withGraph(graph, () => chain(weights, tw.executeOp('Placeholder', [], attrs)[0]));
  writeFileSync(path, tw.exportGraphDef(graph));
}

const MODELS: Readonly<Record<string, (path: string) => unknown>> = {
  'SavedModel of 30 layers': (path) => writeSavedModel(path, weightsOf(30)),
  'SavedModel of 1 layer': (path) => writeSavedModel(path, weightsOf(1)),
  'frozen graph of 30 layers': (path) => writeFrozenGraph(path, weightsOf(30)),
};

function measure(label: string, path: string): void {
  // A child starts with its parent's peak, so this process stays small and has another write the model.
  execFileSync(process.execPath, [...process.execArgv, process.argv[1], String(megabytes), label, path]);
  const cwd = fileURLToPath(new URL('../../examples', import.meta.url));
  for (const backend of ['wasm', 'reference']) {
    const output = execFileSync(process.execPath, ['--input-type=module', '--eval', MEASURE, path, backend], {
      cwd,
    });
    const { y, loadMs, peak } = JSON.parse(String(output));
    const ratio = peak / (megabytes * 1e6);
    console.log(
      `${label}, ${backend}: loads in ${Math.round(loadMs)} ms, peak ${Math.round(peak / 1e6)} MB (${ratio.toFixed(2)} times)`,
    );
    if (!(Math.abs(y - 1) < 0.01)) throw new Error(`the model should give 1, and gave ${y}`);
    if (ratio >= MAX_RATIO) process.exitCode = 1;
  }
}

const [toWrite, destination] = process.argv.slice(3);
if (toWrite) await MODELS[toWrite](destination);
else {
  for (const label of Object.keys(MODELS)) {
    const folder = mkdtempSync(join(tmpdir(), 'tensorweave-scale-'));
    try {
      measure(label, join(folder, 'model'));
    } finally {
      rmSync(folder, { recursive: true });
    }
  }
}
