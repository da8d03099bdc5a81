declare module 'jsfive' {
  export const File: new (buffer: ArrayBuffer) => { readonly _dataobjects: unknown };
  export const Filters: Map<number, (chunk: ArrayBuffer) => ArrayBufferLike>;
}
