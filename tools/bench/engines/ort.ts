// ONNX Runtime, as WebAssembly or as its native addon. It only runs finished models.
import { type Engine, type Job, loadPeer, peerVersion, readBuffer } from '../engine.js';

export function open({ engine, threads }: Job): Engine {
  const isNative = engine === 'ort-node';
  const name = isNative ? 'onnxruntime-node' : 'onnxruntime-web';
  const ort = loadPeer(name);
  if (!isNative) ort.env.wasm.numThreads = threads;
  const options = isNative
    ? { executionProviders: ['cpu'], intraOpNumThreads: threads, interOpNumThreads: 1 }
    : { executionProviders: ['wasm'] };
  return {
    version: peerVersion(name),

    async model(folder, { inputShape }) {
      const bytes = new Uint8Array(readBuffer(folder, 'model.onnx'));
      const session = await ort.InferenceSession.create(bytes, { graphOptimizationLevel: 'all', ...options });
      return async (x) =>
        (await session.run({ input: new ort.Tensor('float32', x, inputShape) })).output.data;
    },
  };
}
