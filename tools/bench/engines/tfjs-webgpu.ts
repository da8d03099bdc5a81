// TF.js on its WebGPU backend, through Dawn.
import { type Engine, loadGpu, loadPeer, peerVersion } from '../engine.js';
import { loadGraphModel } from './tfjs.js';

export async function open(): Promise<Engine> {
  // The backend registers itself only where it finds a browser's `navigator.gpu`.
  Object.defineProperty(globalThis, 'navigator', { value: { gpu: loadGpu(), userAgent: '' } });
  Object.assign(globalThis, { WorkerGlobalScope: class {} });
  const tf = loadPeer('@tensorflow/tfjs-core');
  loadPeer('@tensorflow/tfjs-backend-webgpu');
  tf.enableProdMode();
  if (!(await tf.setBackend('webgpu'))) throw new Error('the WebGPU backend did not start');
  return {
    version: peerVersion('@tensorflow/tfjs-core'),

    model(folder, { inputShape }) {
      const model = loadGraphModel(folder);
      return async (x) => {
        const result = tf.tidy(() => model.execute(tf.tensor(x, inputShape)));
        const data = await result.data();
        result.dispose();
        return data;
      };
    },
  };
}
