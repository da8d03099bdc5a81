// Bounds jsfive's work on a damaged file, whose trees and heaps may lead to the same bytes any number of times.
import { dataLoss } from '../errors.js';

/** A sound file is read about once, and a chunk is copied a few times. */
const MOST_PASSES = 16;
const BYTES_PER_CALL = 8;
const TREE_SIGNATURE = 0x54524545;
const TREE_ENTRY_BYTES = 16;

export class Meter {
  #left: number;

  constructor(fileBytes: number) {
    this.#left = fileBytes * MOST_PASSES;
  }

  charge(bytes: number): void {
    this.#left -= bytes;
    if (this.#left < 0)
      throw dataLoss('its HDF5 structure is corrupt: its parts overlap or lead back to themselves');
  }

  /** jsfive slices each signature, name and block out of the buffer, so that is where it is counted. */
  watch(buffer: ArrayBuffer): ArrayBuffer {
    const view = new DataView(buffer);
    buffer.slice = (start = 0, end?: number) => {
      const part = ArrayBuffer.prototype.slice.call(buffer, start, end);
      const isTree = part.byteLength === 4 && view.getUint32(start) === TREE_SIGNATURE;
      this.charge(
        BYTES_PER_CALL + part.byteLength + (isTree ? view.getUint16(start + 6, true) * TREE_ENTRY_BYTES : 0),
      );
      return part.byteLength > TREE_ENTRY_BYTES ? this.watch(part) : part;
    };
    return buffer;
  }
}
