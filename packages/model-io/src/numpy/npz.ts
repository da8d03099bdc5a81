// Several arrays in NumPy's .npz format: a zip file of .npy files.
import { errorAt, invalidArgument, isTensor, type Tensor } from '@tensorweave/tensor';
import { checkBytes } from '../errors.js';
import { refusePointer } from '../formats/foreign.js';
import { type ArrayValue, encodeNpy, readNpy } from './npy.js';
import { extract, listZip } from './zip.js';

export type NamedTensors = Readonly<Record<string, ArrayValue>> | ReadonlyMap<string, ArrayValue>;

export interface NpzOptions {
  /** Compresses the arrays, as `numpy.savez_compressed` does. Default: false. */
  readonly compress?: boolean;
}

/** Bounds that need no zip64 records, which the zip writer lacks. */
const MAX_MEMBERS = 0xffff;
const MAX_ZIP_BYTES = 2 ** 32 - 2 ** 26;

export async function readNpz(bytes: Uint8Array, name: string): Promise<Record<string, Tensor>> {
  refusePointer(name, bytes);
  const arrays: [string, Tensor][] = [];
  try {
    const members = listZip(bytes).filter((member) => !member.name.endsWith('/'));
    checkBytes(
      'maxWeightBytes',
      'its content',
      members.reduce((sum, { size }) => sum + size, 0),
    );
    for (const member of members) {
      const content = await extract(member).catch((cause) => Promise.reject(errorAt(member.name, cause)));
      arrays.push([member.name.replace(/\.npy$/, ''), readNpy(content, member.name)]);
    }
  } catch (cause) {
    throw errorAt(name, cause);
  }
  return Object.fromEntries(arrays);
}

/** Writes tensors as `numpy.savez` does. It is asynchronous because the zip library loads on first use. */
export async function encodeNpz(
  tensors: NamedTensors,
  { compress = false }: NpzOptions = {},
): Promise<Uint8Array> {
  if (typeof tensors !== 'object' || tensors === null || isTensor(tensors)) {
    throw invalidArgument('expected tensors by name, such as { x, y }');
  }
  const entries: [string, ArrayValue][] = tensors instanceof Map ? [...tensors] : Object.entries(tensors);
  const members = entries.map(([name, value]) => [`${name}.npy`, encodeNpy(value)] as const);
  if (
    members.length >= MAX_MEMBERS ||
    members.reduce((sum, [, { length }]) => sum + length, 0) > MAX_ZIP_BYTES
  ) {
    throw invalidArgument(
      `a .npz that we write holds under ${MAX_MEMBERS} arrays and ${MAX_ZIP_BYTES} bytes; use saveCheckpoint()`,
    );
  }
  const { zipSync } = await import('fflate');
  // A fixed date, so that equal arrays give equal files.
  return zipSync(Object.fromEntries(members), { level: compress ? 6 : 0, mtime: new Date(1980, 0, 1) });
}
