// A model's source and options in a form that means the same on any thread, now and when another worker needs a copy.
import { entriesOf, type FileSet, hasScheme, type Source } from '@tensorweave/model-io';
import { asBytes, checkNotNull, describe, invalidArgument } from '@tensorweave/tensor';
import { nodeThreads } from './port.js';

type Content = Uint8Array | Blob | string;

export type PortableSource =
  | { readonly location: string }
  | { readonly file: Content; readonly name: string | undefined }
  | { readonly files: readonly (readonly [path: string, content: Content])[] };

/** A worker's own base is its script, and the current folder may change. What is no URL is left for it to refuse. */
function absolute(location: string): string {
  if (location === '') return location;
  if (nodeThreads())
    return hasScheme(location) ? location : process.getBuiltinModule('node:path').resolve(location);
  try {
    return new URL(location, globalThis.document?.baseURI ?? globalThis.location?.href).href;
  } catch {
    return location;
  }
}

/** Bytes are copied before it returns. Node cannot send a Blob that is backed by a file. */
async function snapshotOf(content: unknown, path: string): Promise<Content> {
  if (content instanceof Blob) return nodeThreads() ? new Uint8Array(await content.arrayBuffer()) : content;
  if (typeof content === 'string') return content;
  const bytes = asBytes(content);
  if (bytes) return new Uint8Array(bytes);
  throw invalidArgument(`the file "${path}" must be bytes, a Blob or text, got ${typeof content}`);
}

export async function portableSource(source: Source): Promise<PortableSource> {
  if (typeof source === 'string' || source instanceof URL) return { location: absolute(String(source)) };
  if (source instanceof Blob || asBytes(source))
    return { name: (source as File).name, file: await snapshotOf(source, '') };
  if (typeof source !== 'object' || source === null)
    throw invalidArgument(`expected a path, a URL, bytes or a set of files, got ${String(source)}`);
  const files = entriesOf(source as FileSet).map(
    async ([path, content]) => [path, await snapshotOf(content, path)] as const,
  );
  return { files: await Promise.all(files) };
}

/** What `loadModel` takes, on the worker. */
export function sourceFrom(source: PortableSource): Source {
  if ('location' in source) return source.location;
  if ('files' in source) return new Map(source.files);
  return source.name ? new File([source.file as BlobPart], source.name) : source.file;
}

const isPlain = (value: unknown): boolean =>
  Array.isArray(value) ? value.every(isPlain) : Object(value) !== value;

/** Refuses the options that hold code, and leaves out those that are undefined. */
export function portableOptions<Options extends object>(options: Options): Options {
  const given = Object.entries(checkNotNull(options)).filter(([, value]) => value !== undefined);
  const [name, value] = given.find(([, value]) => !isPlain(value)) ?? [];
  if (name === undefined) return Object.fromEntries(given) as Options;
  throw invalidArgument(
    `the option "${name}" is ${describe(value)}, which cannot cross to a worker. Give it to ` +
      `serveWorkerPool({ ${name} }) in a worker script of your own, and start that with WorkerPool.open({ worker })`,
  );
}
