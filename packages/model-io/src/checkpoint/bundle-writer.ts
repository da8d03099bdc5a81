// Writes a tensor bundle with one shard.
import { BundleEntryProto, BundleHeaderProto, encodeMessage, type MessageInit } from '@tensorweave/protos';
import { dtypeKind, dtypeToNumber, invalidArgument, type Tensor } from '@tensorweave/tensor';
import { crc32c, maskCrc } from '../crc.js';
import { elementBytes } from '../elements.js';
import { type Slice, sliceKey, tensorKey } from './slices.js';
import { encodeStrings } from './strings.js';
import type { Table } from './table-format.js';
import { writeTable } from './table-writer.js';

export interface BundleItem {
  readonly name: string;
  readonly value: Tensor;
  /** A second name for the same bytes. */
  readonly alias?: string | undefined;
  /** Set when `value` is only a part of the tensor of that name. */
  readonly partOf?: { readonly dims: readonly number[]; readonly slice: Slice };
}

export interface Bundle {
  readonly index: Uint8Array;
  /** The shard, in pieces that are mostly the tensors' own storage. */
  readonly data: readonly Uint8Array[];
}

function describe(value: Tensor, dims: readonly number[]): MessageInit<BundleEntryProto> {
  return { dtype: dtypeToNumber(value.dtype), shape: { dim: dims.map((size) => ({ size })) } };
}

function encodeTensor({ name, value }: BundleItem): { bytes: Uint8Array; crc: number } {
  if (dtypeKind(value.dtype) === 'handle')
    throw invalidArgument(`"${name}" is a ${value.dtype}, which cannot be saved`);
  if (value.dtype === 'string') return encodeStrings(value.values as Uint8Array[]);
  const bytes = elementBytes(value);
  return { bytes, crc: crc32c(bytes) };
}

export function writeBundle(items: Iterable<BundleItem>): Bundle {
  const table: Table = new Map([
    ['', encodeMessage(BundleHeaderProto, { numShards: 1, version: { producer: 1 } })],
  ]);
  const slicesByName = new Map<string, { extent: Slice }[]>();
  const data: Uint8Array[] = [];
  let offset = 0;
  for (const item of items) {
    const { name, value, partOf } = item;
    if (name === '' || name[0] === '\0')
      throw invalidArgument(`${JSON.stringify(name)} cannot name a saved tensor`);
    const key = partOf ? sliceKey(name, partOf.slice) : tensorKey(name);
    if (table.has(key)) throw invalidArgument(`two tensors are to be saved under the name "${name}"`);
    const { bytes, crc } = encodeTensor(item);
    const entry = { ...describe(value, value.dims), offset, size: bytes.length, crc32c: maskCrc(crc) };
    table.set(key, encodeMessage(BundleEntryProto, entry));
    if (item.alias) table.set(tensorKey(item.alias), table.get(key) as Uint8Array);
    data.push(bytes);
    offset += bytes.length;
    if (partOf) {
      const slices = [...(slicesByName.get(name) ?? []), { extent: partOf.slice }];
      slicesByName.set(name, slices);
      table.set(
        tensorKey(name),
        encodeMessage(BundleEntryProto, { ...describe(value, partOf.dims), slices }),
      );
    }
  }
  return { index: writeTable(table), data };
}
