// The values of an HDF5 dataset.
import {
  checkTensorSize,
  type DType,
  dtypeSize,
  MAX_RANK,
  sizeOf,
  type Tensor,
  tensor,
  tensorFromBytes,
} from '@tensorweave/tensor';
import { dataLoss, unimplemented } from '../errors.js';
import { MESSAGE, messagesOf, type ObjectHeader, TYPE_CLASS, typeClassAt, unpadded } from './header.js';

const LAYOUT = { compact: 0, contiguous: 1, chunked: 2 } as const;
const NUMBER_KINDS: Readonly<Record<string, string>> = { f: 'float', i: 'int', u: 'uint' };
/** The most that deflate can compress. */
const MAX_RATIO = 1032;

export const refersToOtherFiles = (): Error =>
  unimplemented('it refers to other files, by HDF5 external links or storage, and those are never read');

export interface DatasetLimits {
  /** Counts the bytes of a tensor, before it is allocated. */
  reserve(bytes: number): void;
  /** Runs `read`, in which no chunk may inflate to more than `bytes`. */
  withChunkSize<Result>(bytes: number, read: () => Result): Result;
}

function dtypeOf(header: ObjectHeader): DType {
  const typeClass = typeClassAt(header, messagesOf(header, MESSAGE.datatype)[0]);
  // NumPy has no bfloat16, so h5py stores it as opaque bytes.
  if (typeClass === TYPE_CLASS.opaque) return 'bfloat16';
  if (typeClass === TYPE_CLASS.string || typeClass === TYPE_CLASS.variableLength) return 'string';
  const [, kind, size] = /^[<>]([iu](?=[1248])|f(?=[248]))(\d)$/.exec(String(header.dtype)) ?? [];
  if (kind) return `${NUMBER_KINDS[kind]}${Number(size) * 8}` as DType;
  throw unimplemented(`it has HDF5 data of the type ${header.dtype}`);
}

/** The bytes of a dataset that is stored in one piece. */
function storedBytes({ fh }: ObjectHeader, layout: number, length: number): Uint8Array {
  const view = new DataView(fh);
  const isCompact = view.getUint8(layout + 1) === LAYOUT.compact;
  const start = isCompact ? layout + 4 : Number(view.getBigUint64(layout + 2, true));
  const stored = isCompact ? view.getUint16(layout + 2, true) : Number(view.getBigUint64(layout + 10, true));
  if (stored !== length || start + length > fh.byteLength)
    throw dataLoss('its data is missing, or not of its size');
  return new Uint8Array(fh, start, length);
}

export function readDataset(header: ObjectHeader, limits: DatasetLimits): Tensor {
  const [layout] = messagesOf(header, MESSAGE.layout);
  const [version, kind] = new Uint8Array(header.fh, layout, 2);
  if (messagesOf(header, MESSAGE.externalFiles).length > 0 || (version === 4 && kind > LAYOUT.chunked))
    throw refersToOtherFiles();
  const { shape } = header;
  const dtype = dtypeOf(header);
  const size = sizeOf(shape);
  const width = dtypeSize(dtype) || 1;
  const isChunked = version < 3 ? header.chunks !== null : kind === LAYOUT.chunked;
  if (isChunked && version > 3)
    throw unimplemented("it has the chunks of HDF5's latest format; h5repack can store it without them");
  const chunkSize = isChunked ? sizeOf(header.chunks ?? []) : 0;
  if (
    shape.length > MAX_RANK ||
    Math.max(size, chunkSize) * width > header.fh.byteLength * (isChunked ? MAX_RATIO : 1)
  )
    throw dataLoss(`the file is too small for its shape [${shape.slice(0, 8)}]`);
  checkTensorSize(dtype, size);
  limits.reserve(size * width);
  if (size === 0) return tensor([], { dtype, shape });
  if (!isChunked && version >= 3 && dtype !== 'string' && (dtype === 'bfloat16' || header.dtype[0] === '<'))
    return tensorFromBytes(storedBytes(header, layout, size * width), { dtype, shape });
  // A string takes 16 bytes in a chunk, or else its fixed length.
  const itemBytes = dtype === 'string' ? Number(String(header.dtype).slice(1)) || 16 : width;
  const values = limits.withChunkSize(chunkSize * itemBytes, () => header.get_data());
  if (values.length !== size || (values as unknown[]).includes(undefined))
    throw dataLoss('part of its data is missing');
  return tensor(dtype === 'string' ? values.map(unpadded) : values, { dtype, shape });
}
