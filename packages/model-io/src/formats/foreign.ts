// Recognizes files that we do not read, and says how to get one that we do.
import { invalidArgument } from '@tensorweave/tensor';
import { hasMagic, toByteString } from '../bytes.js';
import { TABLE_MAGIC } from '../checkpoint/table-format.js';

const VIA_ONNX = 'Export it to ONNX and convert that to a SavedModel, with onnx2tf for example';

const FOREIGN_FORMATS = {
  onnx: 'an ONNX model. Convert it to a SavedModel, with onnx2tf for example, or load the model that it came from',
  pytorch: `a PyTorch file or another Python pickle. ${VIA_ONNX}`,
  safetensors: 'a safetensors file, which holds weights and no graph. Export the model as a SavedModel',
  checkpoint: 'the index of a checkpoint, which holds weights and no graph. Read it with loadCheckpoint()',
  npy: 'a NumPy array, not a model. Read it with loadNpy()',
  npz: 'a NumPy archive, not a model. Read it with loadNpz()',
  archive: 'a compressed archive. Unpack it and load the folder',
  html: 'a web page, not a model. Use the address of the raw file',
  lfs: 'a Git LFS pointer, not the file itself. Run "git lfs install && git lfs pull" in its repository',
  annex: 'a git-annex pointer, not the file itself. Run "git annex get" in its repository',
} as const;

export type ForeignFormat = keyof typeof FOREIGN_FORMATS;

export function foreignFormatError(name: string, format: ForeignFormat): Error {
  return invalidArgument(`${name} is ${FOREIGN_FORMATS[format]}`);
}

function pointerFormat(bytes: Uint8Array): ForeignFormat | undefined {
  if (hasMagic(bytes, 'version https://git-lfs')) return 'lfs';
  return hasMagic(bytes, '/annex/objects/') ? 'annex' : undefined;
}

export function refusePointer(name: string, bytes: Uint8Array): void {
  const format = pointerFormat(bytes);
  if (format) throw foreignFormatError(name, format);
}

/** A zip file lists its members at its end. */
const ZIP_DIRECTORY_BYTES = 1 << 16;

/** Text that has the names of a zip file's members in it. */
export const zipNames = (bytes: Uint8Array): string =>
  toByteString(bytes.subarray(0, 256)) + toByteString(bytes.subarray(-ZIP_DIRECTORY_BYTES));

function zipFormat(bytes: Uint8Array): ForeignFormat {
  const names = zipNames(bytes);
  if (names.includes('saved_model.pb') || names.includes('model.json')) return 'archive';
  if (names.includes('data.pkl')) return 'pytorch';
  return names.includes('.npy') ? 'npz' : 'archive';
}

/** Enough of a file's start to tell a pointer or a web page. */
export const HEAD_BYTES = 1024;

const PAGE_START =
  /^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*<(?:!--|!doctype|\?xml|(?:html|head|body|meta|title|link|base|script|style|div|h1)[\s>/])/i;

export function isWebPage(bytes: Uint8Array): boolean {
  const head = toByteString(bytes.subarray(0, HEAD_BYTES));
  return PAGE_START.test(/^(\xff\xfe|\xfe\xff)/.test(head) ? head.replaceAll('\0', '') : head);
}

/** The format that the file's magic bytes give away. */
export function foreignFormatOf(bytes: Uint8Array): ForeignFormat | undefined {
  if (hasMagic(bytes, 'PK\x03\x04')) return zipFormat(bytes);
  if (hasMagic(bytes, '\x1f\x8b') || hasMagic(bytes, 'ustar\0', 257) || hasMagic(bytes, 'ustar  \0', 257))
    return 'archive';
  if (hasMagic(bytes, '\x93NUMPY')) return 'npy';
  if (hasMagic(bytes, '\0\0\0\0{"', 4)) return 'safetensors';
  if (bytes[0] === 0x80 && bytes[1] >= 2 && bytes[1] <= 5) return 'pytorch';
  if (hasMagic(bytes, TABLE_MAGIC, bytes.length - TABLE_MAGIC.length)) return 'checkpoint';
  return isWebPage(bytes) ? 'html' : pointerFormat(bytes);
}
