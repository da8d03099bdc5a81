// Reads a tensor bundle, the checkpoint format since TensorFlow 0.12: an index, and shards of raw bytes.
import { BundleEntryProto, BundleHeaderProto, int64ToNumber } from '@tensorweave/protos';
import {
  checkTensorSize,
  decodeUtf8,
  dtypeKind,
  dtypeSize,
  errorAt,
  isHalf,
  sameDims,
  sizeOf,
  Tensor,
} from '@tensorweave/tensor';
import { equalBytes, fromByteString } from '../bytes.js';
import { crc32c, maskCrc } from '../crc.js';
import { elementBytes, memoryOf, pendingTensor } from '../elements.js';
import { checkBytes, dataLoss, unimplemented } from '../errors.js';
import { decode, storedDims, storedDType } from '../formats/messages.js';
import type { FileReader, Files } from '../sources/files.js';
import {
  blankTensor,
  checkTiling,
  pasteSlice,
  type Slice,
  sliceDims,
  sliceFromProto,
  sliceKey,
  tensorKey,
} from './slices.js';
import { type StoredTensor, shardPath, type TensorStore } from './store.js';
import { decodeStrings } from './strings.js';
import type { Table } from './table-format.js';

const FORMAT_VERSION = 1;
const COMPARE_STEP_BYTES = 1 << 20;

interface Entry extends StoredTensor {
  readonly shard: number;
  readonly offset: number;
  readonly size: number;
  readonly crc: number;
  readonly slices: readonly Slice[];
}

/** A run of bytes in a shard: a tensor, or a slice of one. */
interface Piece {
  readonly name: string;
  readonly entry: Entry;
  readonly slice?: Slice;
}

function parseEntry(bytes: Uint8Array): Entry {
  const proto = decode(BundleEntryProto, bytes, 'its entry');
  const [offset, size] = [int64ToNumber(proto.offset), int64ToNumber(proto.size)];
  if (offset < 0 || size < 0 || offset + size > Number.MAX_SAFE_INTEGER) {
    throw dataLoss(`it claims ${size} bytes at offset ${offset}`);
  }
  return {
    dtype: storedDType(proto.dtype),
    dims: storedDims(proto.shape),
    shard: proto.shardId,
    offset,
    size,
    crc: proto.crc32c,
    slices: proto.slices.map(sliceFromProto),
  };
}

function inTensor(name: string, file: string, cause: unknown): Error {
  return errorAt(`tensor "${name}" in ${file}`, cause);
}

export class BundleReader implements TensorStore {
  readonly tensors = new Map<string, Entry>();
  readonly #shardCount: number;
  readonly #bigEndian: boolean;

  constructor(
    private readonly table: Table,
    private readonly prefix: string,
    private readonly indexName: string,
  ) {
    const headerBytes = table.get('');
    if (!headerBytes) throw dataLoss(`${indexName} has no header`);
    const header = decode(BundleHeaderProto, headerBytes, `the header of ${indexName}`);
    if ((header.version?.minConsumer ?? 0) > FORMAT_VERSION) {
      throw unimplemented(
        `${indexName} needs version ${header.version?.minConsumer} of the checkpoint format`,
      );
    }
    this.#shardCount = header.numShards;
    this.#bigEndian = header.endianness === BundleHeaderProto.Endianness.BIG;
    for (const [key, value] of table) {
      if (key === '' || key[0] === '\0') continue;
      const name = decodeUtf8(fromByteString(key));
      try {
        this.tensors.set(name, parseEntry(value));
      } catch (cause) {
        throw inTensor(name, indexName, cause);
      }
    }
  }

  /** Goes through each shard once, from start to end, so that a download needs no second request. */
  async read(names: readonly string[], files: Files): Promise<Map<string, Tensor>> {
    const aliases = this.#aliasesAmong(names);
    const pieces = names.flatMap((name) => (aliases.has(name) ? [] : this.#piecesOf(name)));
    const memory = pieces.reduce(
      (sum, { entry }) => sum + Math.max(entry.size, memoryOf(entry.dtype, entry.dims)),
      0,
    );
    checkBytes('maxWeightBytes', `the content of ${this.indexName}`, memory);
    files.expect(pieces.reduce((sum, { entry }) => sum + entry.size, 0));

    const shards = new Map<number, Piece[]>();
    for (const piece of pieces.sort(
      (a, b) => a.entry.offset - b.entry.offset || a.entry.size - b.entry.size,
    )) {
      if (!shards.get(piece.entry.shard)?.push(piece)) shards.set(piece.entry.shard, [piece]);
    }
    const results = new Map<string, Tensor>();
    const seen = new Map<string, Tensor>();
    for (const [shard, inShard] of shards) {
      const path = shardPath(this.prefix, shard, this.#shardCount);
      const found = await files.with(path, (file) => this.#readShard(file, inShard, results, seen));
      if (!found) throw files.missing(path);
    }
    for (const [alias, name] of aliases) results.set(alias, results.get(name) as Tensor);
    return results;
  }

  /** A tensor may have one second name, whose entry equals its own. Gives the first name for each such. */
  #aliasesAmong(names: readonly string[]): Map<string, string> {
    const aliases = new Map<string, string>();
    const unpaired = new Map<number, string>();
    const bytesOf = (name: string): Uint8Array => this.table.get(tensorKey(name)) as Uint8Array;
    for (const name of names) {
      const { offset, size } = this.tensors.get(name) as Entry;
      if (size === 0) continue;
      const first = unpaired.get(offset);
      if (first === undefined || !equalBytes(bytesOf(first), bytesOf(name))) unpaired.set(offset, name);
      else if (unpaired.delete(offset)) aliases.set(name, first);
    }
    return aliases;
  }

  #piecesOf(name: string): Piece[] {
    const whole = this.tensors.get(name) as Entry;
    try {
      if (dtypeKind(whole.dtype) === 'handle') throw unimplemented(`a stored ${whole.dtype} cannot be read`);
      checkTensorSize(whole.dtype, sizeOf(whole.dims));
      if (whole.slices.length === 0) return [{ name, entry: checkSize(whole) }];
      checkTiling(whole.slices, whole.dims);
      return whole.slices.map((slice) => {
        const bytes = this.table.get(sliceKey(name, slice));
        const entry = bytes && parseEntry(bytes);
        if (entry?.dtype === whole.dtype && sameDims(entry.dims, sliceDims(slice, whole.dims))) {
          return { name, entry: checkSize(entry), slice };
        }
        throw dataLoss('one of its slices is missing, or has another dtype or shape');
      });
    } catch (cause) {
      throw inTensor(name, this.indexName, cause);
    }
  }

  async #readShard(
    file: FileReader,
    pieces: readonly Piece[],
    results: Map<string, Tensor>,
    seen: Map<string, Tensor>,
  ): Promise<true> {
    let end = 0;
    for (const { name, entry, slice } of pieces) {
      try {
        // Entries that shared bytes would let a small file fill memory.
        if (entry.size > 0 && entry.offset < end) throw dataLoss('its bytes overlap those of another tensor');
        end = Math.max(end, entry.offset + entry.size);
        await file.requireSize(end);
        if (slice) {
          const { dtype, dims } = this.tensors.get(name) as Entry;
          const whole = results.get(name) ?? blankTensor(dtype, dims);
          pasteSlice(whole, slice, await this.#readEntry(file, entry));
          results.set(name, whole);
        } else {
          results.set(name, await this.#readShared(file, entry, seen));
        }
      } catch (cause) {
        if ((cause as { code?: string }).code === 'DATA_LOSS') await file.refusePointer();
        throw inTensor(name, file.name, cause);
      }
    }
    return true;
  }

  /** Keras 3 stores every weight twice. A large tensor that repeats an earlier one shares its storage. */
  async #readShared(file: FileReader, entry: Entry, seen: Map<string, Tensor>): Promise<Tensor> {
    const { dtype, dims, size, crc } = entry;
    const isStoredAsHeld = dtype !== 'string' && !isHalf(dtype) && !this.#bigEndian;
    if (size < COMPARE_STEP_BYTES || !isStoredAsHeld) return this.#readEntry(file, entry);
    const key = `${dtype} ${size} ${crc}`;
    const earlier = seen.get(key);
    if (earlier && (await holds(file, entry.offset, elementBytes(earlier))))
      return new Tensor(dtype, dims, earlier.values);
    const tensor = await this.#readEntry(file, entry);
    seen.set(key, tensor);
    return tensor;
  }

  async #readEntry(file: FileReader, entry: Entry): Promise<Tensor> {
    const pending =
      entry.dtype === 'string'
        ? pendingTensor('uint8', [entry.size])
        : pendingTensor(entry.dtype, entry.dims);
    await file.fill(entry.offset, pending.bytes);
    const strings =
      entry.dtype === 'string' ? decodeStrings(pending.bytes, entry.dims, this.#bigEndian) : undefined;
    if (maskCrc(strings?.crc ?? crc32c(pending.bytes)) !== entry.crc)
      throw dataLoss('its checksum does not match');
    return strings?.tensor ?? pending.finish({ bigEndian: this.#bigEndian });
  }
}

function checkSize(entry: Entry): Entry {
  const needed = sizeOf(entry.dims) * dtypeSize(entry.dtype);
  if (entry.dtype === 'string' || entry.size === needed) return entry;
  throw dataLoss(`its dtype and shape need ${needed} bytes, and it has ${entry.size}`);
}

async function holds(file: FileReader, offset: number, expected: Uint8Array): Promise<boolean> {
  const buffer = new Uint8Array(COMPARE_STEP_BYTES);
  for (let start = 0; start < expected.length; start += buffer.length) {
    const part = buffer.subarray(0, expected.length - start);
    await file.fill(offset + start, part);
    if (!equalBytes(part, expected.subarray(start, start + part.length))) return false;
  }
  return true;
}
