// The Keras models that tools/oracle/keras_models.py records, and other forms of them.
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { type DType, type Tensor, tensor } from '@tensorweave/tensor';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';

export interface Recorded {
  readonly dtype: DType;
  readonly shape: number[];
  readonly values: number[];
}

interface Answer {
  readonly files: string[];
  readonly inputs: Record<string, Recorded>;
  readonly outputs: Record<string, Recorded>;
  readonly training: { loss: Recorded; gradients: Recorded[]; weights: Recorded[] };
}

export const kerasFile = (name: string): Uint8Array =>
  new Uint8Array(gunzipSync(readFileSync(new URL(`fixtures/keras-models/${name}.gz`, import.meta.url))));

export const kerasAnswers: Record<string, Answer> = JSON.parse(strFromU8(kerasFile('answers.json')));

export const tensorOf = ({ values, ...type }: Recorded): Tensor => tensor(values, type);

export const inputsOf = (name: string): Record<string, Tensor> =>
  Object.fromEntries(Object.entries(kerasAnswers[name].inputs).map(([key, value]) => [key, tensorOf(value)]));

export const configOf = (name: string) => JSON.parse(strFromU8(unzipSync(kerasFile(name))['config.json']));

/** A `.keras` file with its config changed. */
export function withConfig(name: string, edit: (config: ReturnType<typeof configOf>) => unknown): Uint8Array {
  const config = configOf(name);
  edit(config);
  return zipSync(
    { ...unzipSync(kerasFile(name)), 'config.json': strToU8(JSON.stringify(config)) },
    { level: 0 },
  );
}

/** The files of a TensorFlow.js layers model, in the form that its converter writes. */
export function layersModel(
  config: unknown,
  weights: readonly (readonly [string, Tensor])[],
): Record<string, Uint8Array> {
  const json = {
    format: 'layers-model',
    modelTopology: { keras_version: '2.19.0', model_config: config },
    weightsManifest: [
      {
        paths: ['weights.bin'],
        weights: weights.map(([name, { dims, dtype }]) => ({ name, shape: dims, dtype })),
      },
    ],
  };
  const bytes = Buffer.concat(weights.map(([, value]) => value.bytes() as Uint8Array));
  return { 'model.json': strToU8(JSON.stringify(json)), 'weights.bin': new Uint8Array(bytes) };
}
