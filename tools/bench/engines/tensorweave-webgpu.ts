// Tensorweave on a GPU, through Dawn.
import { join } from 'node:path';
import { WebGpu } from '@tensorweave/webgpu';
import { tensor } from 'tensorweave';
import { type Engine, loadGpu } from '../engine.js';

export async function open(): Promise<Engine> {
  const gpu = await WebGpu.open({ gpu: loadGpu() });
  return {
    version: '',

    async model(folder, { graphDef, feed, fetch, inputShape }) {
      const model = await gpu.loadModel(join(folder, graphDef));
      return async (x) => {
        const [output] = await model.run([fetch], { feeds: { [feed]: tensor(x, { shape: inputShape }) } });
        return output.data('float32');
      };
    },
  };
}
