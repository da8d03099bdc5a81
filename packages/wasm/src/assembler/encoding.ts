// The WebAssembly binary format, as far as a module with one function and one imported memory needs it.

/** Bytes, nested freely so that joining fragments copies nothing. */
export type Code = number | Uint8Array | readonly Code[];

export type ValueType = 'i32' | 'v128';

const VALUE_TYPES = { i32: 0x7f, v128: 0x7b } as const satisfies Record<ValueType, number>;
const SECTIONS = { type: 1, import: 2, function: 3, export: 7, code: 10 } as const;
const KINDS = { function: 0, memory: 2 } as const;
const MAGIC_AND_VERSION = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const FUNCTION_TYPE = 0x60;
const LIMITS = { minimumOnly: 0, shared: 3 } as const;
const END = 0x0b;

export const PAGE_BYTES = 65536;
/** All that 32-bit addresses reach. */
export const MAX_PAGES = 65536;

/** Unsigned LEB128. */
export function unsigned(value: number): Code {
  return value < 0x80 ? value : [(value & 0x7f) | 0x80, unsigned(value >>> 7)];
}

/** Signed LEB128. */
export function signed(value: number): Code {
  return value >= -0x40 && value < 0x40 ? value & 0x7f : [(value & 0x7f) | 0x80, signed(value >> 7)];
}

function flatten(code: Code, bytes: number[] = []): number[] {
  if (typeof code === 'number') bytes.push(code);
  else for (let i = 0; i < code.length; i++) flatten(code[i], bytes);
  return bytes;
}

export const toBytes = (code: Code): Uint8Array<ArrayBuffer> => new Uint8Array(flatten(code));

const list = (items: readonly Code[]): Code => [unsigned(items.length), items];
const sized = (code: Code): Code => list(flatten(code));
const name = (ascii: string): Code => list(Array.from(ascii, (letter) => letter.charCodeAt(0)));
const section = (id: number, entry: Code): Code => [id, sized(list([entry]))];

/** A function without results. */
export interface FunctionDefinition {
  readonly parameters: readonly ValueType[];
  readonly locals: readonly ValueType[];
  readonly body: Code;
}

/** A module that imports `env.memory` and exports the function as `run`. */
export function encodeModule(definition: FunctionDefinition, sharedMemory: boolean): Uint8Array<ArrayBuffer> {
  const parameters = list(definition.parameters.map((type) => VALUE_TYPES[type]));
  const locals = list(definition.locals.map((type) => [1, VALUE_TYPES[type]]));
  const limits = sharedMemory ? [LIMITS.shared, 0, unsigned(MAX_PAGES)] : [LIMITS.minimumOnly, 0];
  return toBytes([
    MAGIC_AND_VERSION,
    section(SECTIONS.type, [FUNCTION_TYPE, parameters, list([])]),
    section(SECTIONS.import, [name('env'), name('memory'), KINDS.memory, limits]),
    section(SECTIONS.function, 0),
    section(SECTIONS.export, [name('run'), KINDS.function, 0]),
    section(SECTIONS.code, sized([locals, definition.body, END])),
  ]);
}
