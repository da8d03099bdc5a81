// The executable pages of kernels. Nobody frees a kernel, and finalizers do not run inside a synchronous loop, so pages
// are a cache: past a bound the oldest are unmapped, and a kernel that is still in use is mapped again when it next runs.
import type { MachineCode } from '../translate/translate.js';
import type { System } from './system.js';

const PAGE_BYTES = 4096;
/** About a thousand kernels, where a large model has fifty. */
const MAX_MAPPED_BYTES = 8 * 2 ** 20;

const pageBytesOf = ({ bytes }: MachineCode): number => Math.ceil(bytes.length / PAGE_BYTES) * PAGE_BYTES;

export class CodePages {
  readonly #system: Pick<System, 'map' | 'unmap'>;
  readonly #maxBytes: number;
  /** The oldest first. */
  readonly #addresses = new Map<MachineCode, number>();
  #bytes = 0;

  constructor(system: Pick<System, 'map' | 'unmap'>, maxBytes = MAX_MAPPED_BYTES) {
    this.#system = system;
    this.#maxBytes = maxBytes;
  }

  /** Where to call the code. That holds until this is asked about other code. */
  entryOf(code: MachineCode): number {
    return (this.#addresses.get(code) ?? this.#map(code)) + code.entry;
  }

  #map(code: MachineCode): number {
    for (const [old, address] of this.#addresses) {
      if (this.#bytes + pageBytesOf(code) <= this.#maxBytes) break;
      this.#system.unmap(address, pageBytesOf(old));
      this.#addresses.delete(old);
      this.#bytes -= pageBytesOf(old);
    }
    const address = this.#system.map(code.bytes);
    this.#addresses.set(code, address);
    this.#bytes += pageBytesOf(code);
    return address;
  }
}
