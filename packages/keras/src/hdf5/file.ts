// Reads an HDF5 file with jsfive, within our limits and with our errors.
import { decodeUtf8, errorAt, isTensorweaveError, limits, type Tensor } from '@tensorweave/tensor';
import { dataLoss, overLimit } from '../errors.js';
import { type DatasetLimits, readDataset, refersToOtherFiles } from './dataset.js';
import { MESSAGE, messagesOf, type ObjectHeader, TYPE_CLASS, typeClassAt, unpadded } from './header.js';
import { Meter } from './meter.js';

/** A group or a dataset. */
export interface Hdf5Object {
  /** An attribute that is text, or a list of it. */
  strings(attribute: string): string[] | undefined;
  /** Absent for a group. */
  readonly read?: (() => Tensor) | undefined;
}

/** By their paths, with no slash at either end. The root's is empty. */
export type Hdf5Objects = ReadonlyMap<string, Hdf5Object>;

const SIGNATURE = [0x89, 0x48, 0x44, 0x46, 0x0d, 0x0a, 0x1a, 0x0a];
const EXTERNAL_LINK = 64;
const DEFLATE = 1;
/** Of the smallest header message. */
const MESSAGE_BYTES = 8;

/** jsfive throws strings, and whatever a read past the end does. */
function guarded<Result>(where: string, step: () => Result): Result {
  try {
    return step();
  } catch (cause) {
    if (isTensorweaveError(cause)) throw errorAt(where, cause);
    throw dataLoss(`${where}: its HDF5 structure is corrupt, or of a kind that is not read (${cause})`);
  }
}

/** A copy of what follows the user block, if there is one. Addresses count from there. */
function contentOf(file: Uint8Array): ArrayBuffer {
  let start = 0;
  while (!SIGNATURE.every((byte, i) => file[start + i] === byte)) {
    start = start * 2 || 512;
    if (start >= file.length)
      throw dataLoss('its weights are not in HDF5 form, or were damaged by a transfer as text');
  }
  const { buffer } = new Uint8Array(file.subarray(start));
  const endField = file[start + 8] < 2 ? 40 + 4 * file[start + 8] : 28;
  const end =
    endField + 8 <= buffer.byteLength
      ? new DataView(buffer).getBigUint64(endField, true)
      : start + endField + 8;
  if (end > file.length)
    throw dataLoss(`it is truncated: its HDF5 data needs ${end} bytes and has ${file.length}`);
  return buffer;
}

function stringsOf(header: ObjectHeader, wanted: string): string[] | undefined {
  const view = new DataView(header.fh);
  for (const offset of messagesOf(header, MESSAGE.attribute)) {
    const [version, nameBytes] = [view.getUint8(offset), view.getUint16(offset + 2, true)];
    const name = offset + (version === 3 ? 9 : 8);
    if (decodeUtf8(new Uint8Array(header.fh, name, nameBytes - 1)) !== wanted) continue;
    const typeClass = typeClassAt(header, name + (version === 1 ? Math.ceil(nameBytes / 8) * 8 : nameBytes));
    // NumPy makes floats of an empty list.
    if (typeClass !== TYPE_CLASS.string && typeClass !== TYPE_CLASS.variableLength) return [];
    return [header.unpack_attribute(offset)[1]].flat().map(unpadded);
  }
  return undefined;
}

function linksOf(header: ObjectHeader): [string, number | string][] {
  const bytes = new Uint8Array(header.fh);
  const isExternal = (link: number): boolean =>
    (bytes[link + 1] & 8) !== 0 && bytes[link + 2] === EXTERNAL_LINK;
  if (messagesOf(header, MESSAGE.link).some(isExternal)) throw refersToOtherFiles();
  return [...header.iter_links()];
}

/** The header of each object. Soft links are passed over, and so is the optimizer's state. */
function walk(root: ObjectHeader, meter: Meter): Map<string, ObjectHeader> {
  const Header = root.constructor as new (buffer: ArrayBuffer, address: number) => ObjectHeader;
  const headers = new Map([['', root]]);
  const groups = new Set<number>();
  for (const [path, header] of headers) {
    if (header.is_dataset) continue;
    guarded(`at /${path}`, () => {
      if (groups.has(header.offset)) throw dataLoss('an HDF5 group is inside itself, or in two places');
      groups.add(header.offset);
      if (path.split('/').length > limits.maxNesting)
        throw overLimit('maxNesting', 'the depth of its HDF5 groups is too great');
      for (const [name, target] of linksOf(header)) {
        if (typeof target !== 'number' || (header === root && name.startsWith('optimizer'))) continue;
        const child = new Header(root.fh, target);
        meter.charge(child.msgs.length * MESSAGE_BYTES + name.length);
        // Each object would otherwise parse the heaps of strings again.
        child._global_heaps = root._global_heaps;
        headers.set(path ? `${path}/${name}` : name, child);
      }
    });
  }
  return headers;
}

export async function openHdf5(file: Uint8Array): Promise<Hdf5Objects> {
  const meter = new Meter(file.length);
  const content = meter.watch(contentOf(file));
  const { File, Filters } = await import('jsfive');
  const headers = walk(
    guarded('at /', () => new File(content)._dataobjects as ObjectHeader),
    meter,
  );
  // jsfive's own inflater takes no bound.
  const isFiltered = [...headers.values()].some((header) => messagesOf(header, MESSAGE.filters).length > 0);
  const zlib = isFiltered ? await import('fflate') : undefined;
  let total = 0;
  const datasetLimits: DatasetLimits = {
    reserve(bytes) {
      total += bytes;
      if (total > limits.maxWeightBytes)
        throw overLimit('maxWeightBytes', `the weights take ${total} bytes or more`);
    },
    withChunkSize(bytes, read) {
      const own = Filters.get(DEFLATE);
      if (!zlib || !own) return read();
      Filters.set(DEFLATE, (chunk) => {
        const inflated = zlib.unzlibSync(new Uint8Array(chunk), { out: new Uint8Array(bytes) });
        if (inflated.length !== bytes) throw dataLoss('a chunk of its data is corrupt');
        return inflated.buffer;
      });
      try {
        return read();
      } finally {
        Filters.set(DEFLATE, own);
      }
    },
  };
  return new Map(
    [...headers].map(([path, header]) => [
      path,
      {
        strings: (attribute) => guarded(`at /${path}`, () => stringsOf(header, attribute)),
        read: header.is_dataset
          ? () => guarded(`at /${path}`, () => readDataset(header, datasetLimits))
          : undefined,
      },
    ]),
  );
}
