// The files of cases and of their recorded answers: tools/integration/ops/FAMILY.{cases.ts,recorded.json}.
import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { type Dim, type DType, type ErrorCode, type Tensor, tensorFromBytes } from '@tensorweave/tensor';
import type { Case, Knowledge } from './cases.js';

export interface StoredTensor {
  dtype: DType;
  shape: readonly number[];
  /** Base64; for strings, one item per element. */
  data: string | string[];
}

export interface Inferred {
  shape: Dim[] | null;
  handleData?: { dtype: DType; shape: Dim[] | null }[];
}

export interface Recorded {
  /** Per fetch, for each degree of knowledge about the inputs at which TensorFlow accepts the graph. */
  inferred: Partial<Record<Knowledge, Inferred[]>>;
  error?: ErrorCode;
  /** Per fetch; null for a handle. */
  values?: (StoredTensor | null)[];
  /** Per fed float or complex input; null where nothing flows. Absent where TensorFlow has no gradient. */
  gradients?: (StoredTensor | null)[];
}

const folder = fileURLToPath(new URL('../integration/ops/', import.meta.url));
const CASES_SUFFIX = '.cases.ts';

export const FAMILIES: string[] = readdirSync(folder)
  .filter((file) => file.endsWith(CASES_SUFFIX))
  .map((file) => file.slice(0, -CASES_SUFFIX.length));

export const recordedFile = (family: string): string => `${folder}${family}.recorded.json`;

export async function loadCases(family: string): Promise<Case[]> {
  return (await import(`${folder}${family}${CASES_SUFFIX}`)).default;
}

export const toBase64 = (bytes: Uint8Array): string => Buffer.from(bytes).toString('base64');

export function store(value: Tensor): StoredTensor {
  const bytes = value.bytes();
  return {
    dtype: value.dtype,
    shape: value.dims,
    data: Array.isArray(bytes) ? bytes.map(toBase64) : toBase64(bytes),
  };
}

export function restore({ dtype, shape, data }: StoredTensor): Tensor {
  const decode = (text: string): Uint8Array => Buffer.from(text, 'base64');
  return tensorFromBytes(Array.isArray(data) ? data.map(decode) : decode(data), { dtype, shape });
}
