import * as tw from 'tensorweave';
import { beforeAll, expect, test } from 'vitest';
import { configOf, kerasAnswers, kerasFile, layersModel } from '../../packages/model-io/test/keras-models.js';
import { expectClose } from '../../packages/model-io/test/support.js';
import { emptyProject, INSTALL_TIMEOUT } from '../install/project.js';
import { bundleApp } from './bundlers.js';
import { useChromium } from './chromium.js';
import { type Site, serve } from './server.js';

const open = useChromium();
const project = emptyProject();
let site: Site;

beforeAll(async () => {
  const { variables } = await tw.loadModel(kerasFile('convnet-2.h5'));
  const weights = variables.map((variable) => [variable.name, variable.read()] as const);
  site = {
    ...(await bundleApp('slim-app', 'Vite', project)),
    ...layersModel(configOf('convnet-2.keras'), weights),
    'model.h5': kerasFile('convnet-2.h5'),
    'model.keras': kerasFile('convnet-2.keras'),
  };
}, INSTALL_TIMEOUT);

/** Each text is in only the code of one part. */
const [LAYERS, HDF5] = ['pointwise_kernel', 'SNOD'];

test.each([
  ['model.keras', [LAYERS, HDF5]],
  ['model.h5', [LAYERS, HDF5]],
  ['model.json', [LAYERS]],
])('%s runs under the strict policy, and fetches the code for its container', async (file, parts) => {
  const headers = { 'Content-Security-Policy': "script-src 'self' 'wasm-unsafe-eval'" };
  const { page, errors, requests } = await open(await serve(site, headers));
  const fetched = () => {
    const code = requests.map((url) => String(site[new URL(url).pathname.slice(1)] ?? '')).join();
    return [LAYERS, HDF5].filter((text) => code.includes(text));
  };
  expect(fetched()).toEqual([]);
  const { inputs, outputs } = kerasAnswers['convnet-2'];
  const scores = await page.evaluate(
    async ([url, image]) => [
      ...(await globalThis.loadModel(url)).signatures.serving_default({ image }).output_0.data(),
    ],
    [`/${file}`, tw.tensor(inputs.image.values, { shape: inputs.image.shape }).array()],
  );
  expectClose(tw.tensor(scores), outputs.output_0.values);
  expect(fetched()).toEqual(parts);
  expect(errors.filter((error) => !/status of 404/.test(error))).toEqual([]);
});
