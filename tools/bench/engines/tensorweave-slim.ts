// A program that only runs a model imports the entry that is made for that, as TF.js's imports only what it needs.
import { join } from 'node:path';
import * as tw from 'tensorweave/slim';
import type { Engine, Job } from '../engine.js';

export function open({ threads }: Job): Engine {
  tw.configure({ threads });
  return {
    version: '',

    async model(folder, { graphDef, feed, fetch, inputShape }) {
      const model = await tw.loadModel(join(folder, graphDef));
      return (x) =>
        model.run([fetch], { feeds: { [feed]: tw.tensor(x, { shape: inputShape }) } })[0].data('float32');
    },
  };
}
