// A page that only runs a model.
import { loadModel, tensor } from 'tensorweave/slim';

Object.assign(globalThis, { loadModel, tensor });
globalThis.classify = async (pixels) => {
  const model = await loadModel(new URL('/digits/', location.href));
  const { output_0 } = model.signatures.serving_default({ image: tensor(pixels) });
  return output_0
    .array()
    .map((row) => row.indexOf(Math.max(...row)))
    .join('');
};
