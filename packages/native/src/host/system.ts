// All that we ask of Linux, through koffi: pages for code, and calls into them.
import { TensorweaveError } from '@tensorweave/tensor';

type Koffi = typeof import('koffi');

const PROTECTION = { readWrite: 0x3, readExecute: 0x5 };
const PRIVATE_ANONYMOUS = 0x22;
const MAP_FAILED = -1;
const ADVICE_HUGE_PAGES = 14;

export class System {
  /** A worker has no file of its own to resolve the name from. */
  readonly koffiPath: string;
  readonly #koffi: Koffi;
  readonly #libc: Record<
    'mmap' | 'mprotect' | 'munmap' | 'madvise' | 'memcpy',
    (...args: unknown[]) => number
  >;

  /** Throws where koffi cannot be loaded. */
  constructor() {
    const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);
    this.koffiPath = require.resolve('koffi');
    this.#koffi = require(this.koffiPath);
    const libc = this.#koffi.load(null);
    this.#libc = {
      mmap: libc.func('intptr_t mmap(uintptr_t, size_t, int, int, int, long)'),
      mprotect: libc.func('int mprotect(uintptr_t, size_t, int)'),
      munmap: libc.func('int munmap(uintptr_t, size_t)'),
      madvise: libc.func('int madvise(uintptr_t, size_t, int)'),
      memcpy: libc.func('void memcpy(void *, const void *, size_t)'),
    };
  }

  /** Copies code into new pages, which stop being writable as they become executable. Gives their address. */
  map(code: Uint8Array): number {
    const { mmap, memcpy, mprotect } = this.#libc;
    const address = mmap(0, code.length, PROTECTION.readWrite, PRIVATE_ANONYMOUS, -1, 0);
    if (address === MAP_FAILED) throw this.#refusal('mmap');
    memcpy(BigInt(address), code, code.length);
    if (mprotect(address, code.length, PROTECTION.readExecute) === 0) return address;
    const refusal = this.#refusal('mprotect');
    this.unmap(address, code.length);
    throw refusal;
  }

  unmap(address: number, bytes: number): void {
    this.#libc.munmap(address, bytes);
  }

  /** The code at an address, as a function that gives an int. `parameters` are C types. */
  functionAt(address: number, parameters: readonly string[]): (...args: unknown[]) => number {
    return this.#koffi.decode(BigInt(address), this.#koffi.proto('int', [...parameters]));
  }

  addressOf(buffer: ArrayBufferLike): number {
    return Number(this.#koffi.address(new Uint8Array(buffer)));
  }

  copy(target: Float32Array, values: Float32Array): void {
    this.#libc.memcpy(target, values, Math.min(target.byteLength, values.byteLength));
  }

  /** Only advice: a system without transparent huge pages refuses it, and nothing changes. */
  preferHugePages(address: number, bytes: number): void {
    this.#libc.madvise(address, bytes, ADVICE_HUGE_PAGES);
  }

  #refusal(call: string): TensorweaveError {
    const message = `could not get executable memory: ${call} failed with errno ${this.#koffi.errno()}`;
    return new TensorweaveError('RESOURCE_EXHAUSTED', message);
  }
}
