// Runs a model where the user chooses, and shows the time of each place. All three take the same calls.
import { WebGpu } from '@tensorweave/webgpu';
import * as tw from 'tensorweave';
import { byId } from './dom.js';

const PLACES = {
  main: async () => tw,
  worker: () => tw.WorkerPool.open(),
  // A model this small would otherwise be left to the host, which is quicker at it.
  gpu: () => WebGpu.open({ compile: 'always' }),
};

/** Gives a function that calls the model in the chosen place, which it first opens. With no inputs, it only does that. */
export function createRunner(url, sampleInputs) {
  const signatures = {};

  async function load(place) {
    const model = await (await PLACES[place]()).loadModel(url);
    // The first call plans and compiles, so it is not one to time.
    await model.signatures.serving_default(sampleInputs);
    return model.signatures.serving_default;
  }

  return async (inputs) => {
    const place = byId('places').elements.place.value;
    const time = byId(`time-${place}`);
    signatures[place] ??= load(place);
    try {
      const signature = await signatures[place];
      if (!inputs) return undefined;
      const start = performance.now();
      const outputs = await signature(inputs);
      time.value = `${(performance.now() - start).toFixed(1)} ms`;
      return outputs;
    } catch (error) {
      time.value = 'failed';
      throw error;
    }
  };
}
