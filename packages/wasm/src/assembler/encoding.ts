// The WebAssembly binary format, as far as a module with one function and one imported memory needs it.

/** Bytes, as a string with a character for each: engines join strings without copying, even in cold code. */
export type Code = string;

export const bytes: (...values: number[]) => Code = String.fromCharCode;

export type ValueType = 'i32' | 'v128';

const VALUE_TYPES = { i32: bytes(0x7f), v128: bytes(0x7b) } satisfies Record<ValueType, Code>;
const SECTIONS = { type: 1, import: 2, function: 3, export: 7, code: 10 } as const;
const KINDS = { function: bytes(0), memory: bytes(2) };
const LIMITS = { minimumOnly: bytes(0), shared: bytes(3) };
const MAGIC_AND_VERSION = bytes(0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0);
const FUNCTION_TYPE = bytes(0x60);
export const END = bytes(0x0b);

export const PAGE_BYTES = 65536;
/** All that 32-bit addresses reach. */
export const MAX_PAGES = 65536;

/** Unsigned LEB128. */
export function unsigned(value: number): Code {
  return value < 0x80 ? bytes(value) : bytes((value & 0x7f) | 0x80) + unsigned(value >>> 7);
}

/** Signed LEB128. */
export function signed(value: number): Code {
  return value >= -0x40 && value < 0x40
    ? bytes(value & 0x7f)
    : bytes((value & 0x7f) | 0x80) + signed(value >> 7);
}

export function toArray(code: Code): Uint8Array<ArrayBuffer> {
  const array = new Uint8Array(code.length);
  for (let i = 0; i < code.length; i++) array[i] = code.charCodeAt(i);
  return array;
}

const list = (items: readonly Code[]): Code => unsigned(items.length) + items.join('');
const sized = (code: Code): Code => unsigned(code.length) + code;
const section = (id: number, entry: Code): Code => bytes(id) + sized(list([entry]));

/** A function without results. */
export interface FunctionDefinition {
  readonly parameters: readonly ValueType[];
  readonly locals: readonly ValueType[];
  readonly body: Code;
}

/** A module that imports `env.memory` and exports the function as `run`. */
export function encodeModule(definition: FunctionDefinition, sharedMemory: boolean): Uint8Array<ArrayBuffer> {
  const parameters = list(definition.parameters.map((type) => VALUE_TYPES[type]));
  const locals = list(definition.locals.map((type) => unsigned(1) + VALUE_TYPES[type]));
  const limits = sharedMemory
    ? LIMITS.shared + unsigned(0) + unsigned(MAX_PAGES)
    : LIMITS.minimumOnly + unsigned(0);
  const first = unsigned(0);
  return toArray(
    MAGIC_AND_VERSION +
      section(SECTIONS.type, FUNCTION_TYPE + parameters + list([])) +
      section(SECTIONS.import, sized('env') + sized('memory') + KINDS.memory + limits) +
      section(SECTIONS.function, first) +
      section(SECTIONS.export, sized('run') + KINDS.function + first) +
      section(SECTIONS.code, sized(locals + definition.body + END)),
  );
}
