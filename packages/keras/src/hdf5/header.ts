// jsfive's object header, which lies behind its groups and datasets. They would parse a file again for each path, and
// give data as arrays of numbers. It is not in jsfive's documented API, so the manifest pins the version.

export interface ObjectHeader {
  readonly fh: ArrayBuffer;
  readonly offset: number;
  readonly msgs: readonly unknown[];
  readonly is_dataset: boolean;
  readonly shape: number[];
  /** As NumPy writes it, such as `<f4` or `S12`. An array for variable-length data. */
  readonly dtype: string | readonly unknown[];
  readonly chunks: number[] | null;
  _global_heaps: object;
  find_msg_type(type: number): Map<string, number>[];
  /** The address of each hard link, or the path of a soft one. */
  iter_links(): Iterable<[name: string, target: number | string]>;
  unpack_attribute(offset: number): [name: string, value: unknown];
  get_data(): (number | string)[];
}

/** The types of header message, from the HDF5 specification. */
export const MESSAGE = {
  datatype: 3,
  link: 6,
  externalFiles: 7,
  layout: 8,
  filters: 11,
  attribute: 12,
} as const;

export const TYPE_CLASS = { string: 3, opaque: 5, variableLength: 9 } as const;

/** Where each message of a type starts. */
export const messagesOf = (header: ObjectHeader, type: number): number[] =>
  header.find_msg_type(type).map((message) => message.get('offset_to_message') as number);

/** The class of the datatype at `offset`. Keras writes UTF-8 that it declares as ASCII, so strings are marked as UTF-8. */
export function typeClassAt({ fh }: ObjectHeader, offset: number): number {
  const bytes = new Uint8Array(fh);
  const typeClass = bytes[offset] & 15;
  if (typeClass === TYPE_CLASS.variableLength) bytes[offset + 2] |= 1;
  return typeClass;
}

/** Fixed-length strings are padded with NULs. */
export const unpadded = (text: unknown): string => String(text).split('\0', 1)[0];
