// NumPy files from bytes, paths and URLs, and back to disk.
import { asBytes, invalidArgument, type Tensor } from '@tensorweave/tensor';
import { replaceFile } from '../save/transaction.js';
import { Files, type ReadOptions } from '../sources/files.js';
import { locate } from '../sources/locate.js';
import { type FileContent, GIVEN_BYTES } from '../sources/memory.js';
import { type ArrayValue, npyParts, readNpy } from './npy.js';
import { encodeNpz, type NamedTensors, type NpzOptions, readNpz } from './npz.js';

function checkBytesGiven(bytes: ArrayBufferView | ArrayBufferLike): Uint8Array {
  const view = asBytes(bytes);
  if (view) return view;
  throw invalidArgument(`expected bytes, got ${typeof bytes}; loadNpy() and loadNpz() take a path or a URL`);
}

async function readFile(
  source: string | URL | FileContent,
  options: ReadOptions,
): Promise<[bytes: Uint8Array, name: string]> {
  const places = locate(source, options);
  const { folder, file } = places.find((place) => place.file !== undefined) ?? places[0];
  if (file === undefined) throw invalidArgument(`${folder.nameOf('')} is a folder, and a file is needed`);
  const files = new Files(folder, options);
  const bytes = await files.read(file);
  files.finish();
  return [bytes, files.nameOf(file)];
}

/** Reads the bytes of a .npy file, of either byte order and either axis order. A pickled array is refused. */
export function decodeNpy(bytes: ArrayBufferView | ArrayBufferLike): Tensor {
  return readNpy(checkBytesGiven(bytes), GIVEN_BYTES);
}

/** Reads the bytes of a .npz file. It is asynchronous because the inflater loads on first use. */
export async function decodeNpz(bytes: ArrayBufferView | ArrayBufferLike): Promise<Record<string, Tensor>> {
  return readNpz(checkBytesGiven(bytes), GIVEN_BYTES);
}

/** Reads a .npy file from a path, a URL, a Blob or bytes. */
export async function loadNpy(
  source: string | URL | FileContent,
  options: ReadOptions = {},
): Promise<Tensor> {
  return readNpy(...(await readFile(source, options)));
}

/** Reads the arrays of a .npz file, by name, from a path, a URL, a Blob or bytes. */
export async function loadNpz(
  source: string | URL | FileContent,
  options: ReadOptions = {},
): Promise<Record<string, Tensor>> {
  return readNpz(...(await readFile(source, options)));
}

/** Writes a .npy file. A failed save leaves an earlier file as it was. */
export async function saveNpy(path: string | URL, value: ArrayValue): Promise<void> {
  await replaceFile(path, npyParts(value));
}

/** Writes a .npz file. A failed save leaves an earlier file as it was. */
export async function saveNpz(
  path: string | URL,
  tensors: NamedTensors,
  options?: NpzOptions,
): Promise<void> {
  await replaceFile(
    path,
    encodeNpz(tensors, options).then((bytes) => [bytes]),
  );
}
