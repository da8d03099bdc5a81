// A user's program that touches each part of the library. It is bundled as it is, and gives plain data.
import { checkGradients } from '@tensorweave/unified-api-testutil';
import * as tw from 'tensorweave';

const served = (path) => new URL(`/${path}`, location.href);
const fetchBytes = async (path) => new Uint8Array(await (await fetch(served(path))).arrayBuffer());

function failureOf(action) {
  return Promise.resolve()
    .then(action)
    .then(
      () => 'no error',
      (error) => error.code ?? error.message,
    );
}

async function digits(pixels) {
  const model = await tw.loadModel(served('digits/'));
  const image = tw.tensor(pixels, { shape: [-1, 8, 8, 1] });
  const { result, ops } = tw.profile(() => model.signatures.serving_default({ image }).output_0);
  return {
    predictions: tw.argMax(result, 1).array().join(''),
    usedWasm: ops.some(({ backend }) => backend === 'wasm'),
    isolated: crossOriginIsolated,
  };
}

/** Fits y = 3x, and then saves the result and loads it again. */
async function trainAndSave() {
  const w = new tw.Variable(0);
  const line = tw.function((x) => tw.mul(x, w), { inputSignature: [tw.tensorSpec([null], 'float32')] });
  const optimizer = new tw.Adam({ learningRate: 0.2 });
  for (let step = 0; step < 150; step++)
    optimizer.minimize(() => tw.mean(tw.squaredDifference(line(tw.tensor([1, 2])), [3, 6])), [w]);
  const model = await tw.loadModel(tw.encodeModel({ signatures: { serving_default: line } }));
  const [input] = Object.keys(model.signatureSpecs.serving_default.inputs);
  return Math.round(Object.values(model.signatures.serving_default({ [input]: [10] }))[0].array()[0]);
}

/** The decoders are imported on demand, by a model that needs them. */
async function imageShapes() {
  const graph = new tw.Graph();
  const { outputs } = graph.createOp('Placeholder', [], {
    name: 'file',
    attrs: { dtype: 'string', shape: [] },
  });
  graph.createOp('DecodeImage', outputs, { name: 'image', attrs: { channels: 3, expand_animations: false } });
  const model = await tw.loadModel(tw.exportGraphDef(graph));
  const decode = async (name) => {
    const file = tw.tensorFromBytes([await fetchBytes(`fixtures/images/${name}`)], {
      dtype: 'string',
      shape: [],
    });
    return model.run(['image:0'], { feeds: { 'file:0': file } })[0].shape.dims.at(-1);
  };
  return Promise.all(['colour.jpg', 'rgba.png', 'frames.gif', 'rows.bmp'].map(decode));
}

/** Whether a picture keeps its pixels through each thing that this place can draw. */
async function pixels() {
  const file = await fetchBytes('fixtures/images/palette.png');
  const decoded = await tw.decodeImage(file, { channels: 3 });
  const { data, width, height } = tw.toPixels(decoded);
  const imageData = new ImageData(data, width, height);
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext('2d').putImageData(imageData, 0, 0);
  const sources = [
    imageData,
    canvas,
    await createImageBitmap(canvas),
    new VideoFrame(canvas, { timestamp: 0 }),
  ];
  const images = globalThis.document
    ? [Object.assign(new Image(1, 1), { src: served('fixtures/images/rows.bmp') })]
    : [];
  const early = await Promise.all(images.map((image) => failureOf(() => tw.fromPixels(image))));
  await Promise.all(images.map((image) => image.decode()));
  const bitmap = await tw.decodeImage(await fetchBytes('fixtures/images/rows.bmp'));
  const same = (source, wanted) => String(tw.fromPixels(source).array()) === String(wanted.array());
  const drawn = sources.map((source) => same(source, decoded));
  sources.at(-1).close();
  return { drawn, early, images: images.map((image) => same(image, bitmap)) };
}

async function features() {
  const countTo = tw.function(
    (n) =>
      tw.whileLoop(
        (i) => tw.less(i, n),
        (i) => [tw.add(i, 1)],
        [tw.tensor(0)],
      )[0],
  );
  const textGraph = await tw.loadGraph(served('fixtures/frozen/graph.pbtxt'));
  const checkpoint = await tw.loadCheckpoint(served('digits/variables/variables'));
  const archive = await tw.encodeNpz({ big: tw.tensor([2n ** 60n + 1n]) }, { compress: true });
  checkGradients((_, [x]) => [tw.tanh(x)], [[0.5]]);
  return {
    eager: tw.matMul([[1, 2]], [[3], [4]]).array(),
    loop: countTo(tw.tensor(5)).item(),
    trained: await trainAndSave(),
    textGraph: textGraph.operations.length > 0,
    checkpoint: (await checkpoint.readAll()).size > 0,
    npz: String((await tw.decodeNpz(archive)).big.array()),
    regex: tw.string.staticRegexReplace(['Été 2024', 'NoNo'], '(?i:É)(\\pL+)|N(?i)O', '<\\1>').array(),
    imageChannels: await imageShapes(),
    unused: await failureOf(() => tw.checkUsage(() => void tw.addShouldUseWarning({}))),
    files: await failureOf(() => tw.saveNpy('x.npy', tw.tensor(1))),
  };
}

/** Asks for two threads, and watches whether a worker does any of the work. `doneSlot` is where workers count theirs. */
async function threads(doneSlot) {
  const warnings = [];
  console.warn = (message) => warnings.push(message);
  let control;
  globalThis.Worker = class extends Worker {
    postMessage(message) {
      control = message.control ?? control;
      super.postMessage(message);
    }
  };

  const x = tw.reshape(tw.sin(tw.range(0, 512 * 512, 1, 'float32')), [512, 512]);
  const squareOn = (count) => {
    tw.configure({ threads: count });
    return tw.matMul(x, x).data();
  };
  const alone = squareOn(1);
  let [same, helped] = [true, false];
  // A worker starts, or is refused, only once this thread is idle.
  for (let tries = 0; tries < 400 && !helped && warnings.length === 0; tries++) {
    same &&= squareOn(2).every((value, i) => value === alone[i]);
    helped = control?.[doneSlot] > 0;
    await new Promise((resolve) => setTimeout(resolve, 25));
  }
  return { same, helped, warnings };
}

export const tour = { digits, features, pixels, threads };
