// The results of a run: as a summary, as JSON, and as files.
import { isUtf8 } from 'node:buffer';
import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, extname, join } from 'node:path';
import { encodeNpy, encodeNpz } from '@tensorweave/model-io';
import {
  decodeUtf8,
  dtypeKind,
  errorAt,
  invalidArgument,
  isFloating,
  type Nested,
  type Scalar,
  type Tensor,
  TensorweaveError,
} from '@tensorweave/tensor';
import { LosslessNumber } from 'lossless-json';
import { accessing } from './errors.js';
import { formatType, heading, listNames } from './format.js';
import { type Line, styled, toJson } from './terminal.js';

export type Outputs = ReadonlyMap<string, Tensor>;

export const OUTPUT_EXTENSIONS = ['.npy', '.npz', '.json'];
export const extensionOf = (path: string): string => extname(path).toLowerCase();

/** The elements as the tensor prints them, without its header. */
export function valueLines(value: Tensor): string[] {
  return value
    .toString()
    .replace(/^Tensor \S+\s/, '')
    .split('\n');
}

/** Such as `min 0  mean 0.1  max 0.98 at [0,7]`. */
function statistics({ dtype, dims, size, values }: Tensor): string {
  if (size < 2 || !['float', 'int', 'uint'].includes(dtypeKind(dtype))) return '';
  const elements = values as ArrayLike<number | bigint>;
  let [least, greatest, sum, count] = [-1, -1, 0, 0];
  for (let i = 0; i < size; i++) {
    if (Number.isNaN(elements[i])) continue;
    if (count === 0 || elements[i] < elements[least]) least = i;
    if (count === 0 || elements[i] > elements[greatest]) greatest = i;
    sum += Number(elements[i]);
    count++;
  }
  if (count === 0) return 'all NaN';
  const rounded = (number: number): number => Number(number.toPrecision(6));
  const shown = (i: number): number | bigint =>
    isFloating(dtype) ? rounded(Number(elements[i])) : elements[i];
  let stride = size;
  const position = dims.map((dim) => {
    stride /= dim;
    return Math.floor(greatest / stride) % dim;
  });
  const nans = count < size ? `  ${size - count} NaN` : '';
  return `min ${shown(least)}  mean ${rounded(sum / count)}  max ${shown(greatest)} at [${position}]${nans}`;
}

export function summarizeOutputs(outputs: Outputs): Line[] {
  return [...outputs].flatMap(([name, value]) => {
    const figures = statistics(value);
    return [
      [
        heading(name),
        '  ',
        styled('cyan', formatType(value.dtype, value.dims)),
        styled('dim', figures && `  ${figures}`),
      ],
      ...valueLines(value).map((line) => `  ${line}`),
    ];
  });
}

function jsonNumber(number: number): unknown {
  if (Object.is(number, -0)) return new LosslessNumber('-0.0');
  return Number.isFinite(number) ? number : String(number);
}

/** Bytes that are not text go as TensorFlow Serving sends them. */
function jsonString(bytes: Uint8Array): unknown {
  return isUtf8(bytes) ? decodeUtf8(bytes) : { b64: Buffer.from(bytes).toString('base64') };
}

function jsonOf(value: Tensor): unknown {
  let next = 0;
  const convert = (item: Nested<Scalar>): unknown => {
    if (Array.isArray(item)) return item.map(convert);
    if (typeof item === 'string') return jsonString(value.values[next++] as Uint8Array);
    if (typeof item === 'object' && 're' in item) return { re: jsonNumber(item.re), im: jsonNumber(item.im) };
    return typeof item === 'number' ? jsonNumber(item) : item;
  };
  return convert(value.array());
}

function encoding<Result>(name: string, encode: () => Result): Result {
  try {
    return encode();
  } catch (cause) {
    throw errorAt(`output "${name}"`, cause);
  }
}

/** Nested arrays by name, which `--input` reads back exactly. */
export function outputsAsJson(outputs: Outputs): string {
  return toJson(
    Object.fromEntries([...outputs].map(([name, value]) => [name, encoding(name, () => jsonOf(value))])),
  );
}

/** Makes the file's folder too. */
export function save(path: string, content: string | Uint8Array): Promise<void> {
  return accessing(`write ${path}`, async () => {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content);
  });
}

/** Writes all outputs to one file, in the format of its extension. */
export async function saveOutputs(path: string, outputs: Outputs): Promise<void> {
  if (extensionOf(path) === '.json') return save(path, outputsAsJson(outputs));
  if (extensionOf(path) === '.npz') return save(path, await encodeNpz(outputs));
  if (outputs.size !== 1) {
    throw invalidArgument(
      `a .npy file holds one array, and the outputs are ${listNames([...outputs.keys()])}; write a .npz, or use --outdir`,
    );
  }
  const [[name, value]] = outputs;
  return save(
    path,
    encoding(name, () => encodeNpy(value)),
  );
}

/** Writes `NAME.npy` for each output, or none if one is refused. Gives the paths by name. */
export async function saveToFolder(
  folder: string,
  outputs: Outputs,
  overwrite: boolean,
): Promise<Map<string, string>> {
  const taken = new Set<string>();
  const files = [...outputs].map(([name, value]) => {
    // A name from the model must not lead out of the folder.
    const base = name.replace(/[/\\\p{Cc}]/gu, '_');
    let path = join(folder, `${base}.npy`);
    for (let suffix = 1; taken.has(path); suffix++) path = join(folder, `${base}_${suffix}.npy`);
    taken.add(path);
    if (!overwrite && existsSync(path)) {
      throw new TensorweaveError(
        'ALREADY_EXISTS',
        `Output file ${path} already exists. Add "--overwrite" to overwrite the existing output files.`,
      );
    }
    return { name, path, bytes: encoding(name, () => encodeNpy(value)) };
  });
  for (const { path, bytes } of files) await save(path, bytes);
  return new Map(files.map(({ name, path }) => [name, path]));
}
