// TF.js on its wasm backend. It has no tracing, and no threads in Node.
import {
  type Call,
  type Engine,
  loadPeer,
  peerVersion,
  readArray,
  readBuffer,
  readJson,
  type Untyped,
} from '../engine.js';

export function loadGraphModel(folder: string): Untyped {
  const {
    modelTopology,
    weightsManifest: [{ paths, weights }],
  } = readJson(folder, 'tfjs/model.json');
  const artifacts = { modelTopology, weightSpecs: weights, weightData: readBuffer(folder, 'tfjs', paths[0]) };
  const handler = loadPeer('@tensorflow/tfjs-core').io.fromMemorySync(artifacts);
  return loadPeer('@tensorflow/tfjs-converter').loadGraphModelSync(handler);
}

export async function open(): Promise<Engine> {
  const tf = loadPeer('@tensorflow/tfjs-core'); // Core + backend + converter: its fastest import.
  loadPeer('@tensorflow/tfjs-backend-wasm');
  tf.enableProdMode();
  if (!(await tf.setBackend('wasm'))) throw new Error('the wasm backend did not start');

  // Read outside tidy(): it would walk every element of a returned typed array.
  const reading =
    (compute: (...arrays: Parameters<Call>) => Untyped): Call =>
    (a, b) => {
      const result = tf.tidy(() => compute(a, b));
      const data = result.dataSync();
      result.dispose();
      return data;
    };

  return {
    version: peerVersion('@tensorflow/tfjs-core'),

    model(folder, { inputShape }) {
      const model = loadGraphModel(folder);
      return reading((x) => model.execute(tf.tensor(x, inputShape)));
    },

    eagerAdd: (_, { ops = 1 }) =>
      reading((a, b) => {
        let x = tf.tensor1d(a);
        const y = tf.tensor1d(b);
        for (let i = 0; i < ops; i++) x = tf.add(x, y);
        return x;
      }),

    adamStep(folder, meta) {
      loadPeer('@tensorflow/tfjs'); // Registers the gradients.
      const [w1, b1, w2, b2] = meta.weights.map((file) => {
        const { data, shape } = readArray(folder, file);
        return tf.variable(tf.tensor(data, shape));
      });
      const adam = tf.train.adam(meta.learningRate, meta.beta1, meta.beta2, meta.epsilon);
      const rows = (data: Float32Array): Untyped =>
        tf.tensor(data, [meta.batchSize, data.length / meta.batchSize]);
      return reading((images, labels) => {
        const [x, y] = [rows(images), rows(labels)];
        const loss = (): Untyped => {
          const hidden = tf.fused.matMul({ a: x, b: w1, bias: b1, activation: 'relu' });
          return tf.losses.softmaxCrossEntropy(y, tf.fused.matMul({ a: hidden, b: w2, bias: b2 }));
        };
        return adam.minimize(loss, true);
      });
    },
  };
}
