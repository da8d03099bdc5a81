import { readFileSync } from 'node:fs';
import { type DType, type Tensor, type TensorValue, tensor } from '@tensorweave/tensor';

type Described = Record<string, { dtype: DType; shape: number[]; values: TensorValue }>;

const folder = new URL('fixtures/', import.meta.url);

export const fixture = (name: string): Uint8Array =>
  new Uint8Array(readFileSync(new URL(`${name}.tflite`, folder)));

/** The calls that TFLite's interpreter answered, by the name of the file. */
export const answers = JSON.parse(readFileSync(new URL('answers.json', folder), 'utf8'));

export const tensorsOf = (described: Described): Record<string, Tensor> =>
  Object.fromEntries(
    Object.entries(described).map(([name, { dtype, shape, values }]) => [
      name,
      tensor(values, { dtype, shape }),
    ]),
  );
