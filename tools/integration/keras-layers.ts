// The models and answers that tools/oracle/keras_layers.py recorded.
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { type DType, type Tensor, tensor } from 'tensorweave';

interface Recorded {
  readonly dtype: DType;
  readonly shape: number[];
  /** NaN and the infinities are strings. */
  readonly values: (number | boolean | string)[];
}

interface Answer {
  readonly training: boolean;
  /** The case that each output belongs to. */
  readonly labels: string[];
  readonly inputs: Record<string, Recorded>;
  readonly calls: Recorded[][];
  /** Of the sum of the squares of all outputs, by input. */
  readonly gradients?: Record<string, Recorded>;
}

export const fixture = (file: string): Buffer =>
  gunzipSync(readFileSync(new URL(`fixtures/keras-layers/${file}.gz`, import.meta.url)));

export const answers: Record<string, Answer> = JSON.parse(String(fixture('answers.json')));

export const inputsOf = ({ inputs }: Answer): Record<string, Tensor> =>
  Object.fromEntries(
    Object.entries(inputs).map(([name, { values, ...options }]) => [name, tensor(values, options)]),
  );

function isClose(got: unknown, wanted: unknown): boolean {
  if (typeof got === 'string') return got === wanted;
  const [a, b] = [Number(got), Number(wanted)];
  return Object.is(a, b) || Math.abs(a - b) <= 1e-4 * (1 + Math.abs(b));
}

/** A line for each tensor that differs from its record. */
export function mismatches(
  labels: readonly string[],
  got: readonly Tensor[],
  wanted: readonly Recorded[],
): string[] {
  return wanted.flatMap(({ dtype, shape, values }, i) => {
    const [type, wantedType] = [`${got[i].dtype} [${got[i].dims}]`, `${dtype} [${shape}]`];
    if (type !== wantedType) return `${labels[i]}: ${type}, not ${wantedType}`;
    const own = [got[i].array()].flat(shape.length as 1);
    const at = values.findIndex((value, j) => !isClose(own[j], value));
    return at < 0 ? [] : `${labels[i]}: element ${at} is ${own[at]}, not ${values[at]}`;
  });
}
