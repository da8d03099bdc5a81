// A page that runs a model on the GPU.
import { WebGpu } from '@tensorweave/webgpu';

globalThis.classify = async (image) => {
  const gpu = await WebGpu.open();
  const model = await gpu.loadModel(new URL('/digits/', location.href));
  const call = () => model.signatures.serving_default({ image });
  // The first call also folds constants, on the host.
  await call();
  const { result, ops } = await gpu.profile(call);
  await gpu.close();
  return {
    digits: result.output_0
      .array()
      .map((row) => row.indexOf(Math.max(...row)))
      .join(''),
    backends: [...new Set(ops.map(({ backend }) => backend))],
  };
};
