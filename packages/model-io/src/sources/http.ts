// The files under a base URL. Each is read as a stream, so none is ever held whole.
import { type ErrorCode, TensorweaveError } from '@tensorweave/tensor';
import { splitCredentials, withoutSecrets } from './credentials.js';
import { type Folder, leadsOutside, type OpenFile, type OpenOptions } from './folder.js';

export interface HttpOptions {
  /** Takes the place of the global `fetch`: to add headers, say. */
  readonly fetch?: typeof fetch;
  /** Stops the work with `CANCELLED`. `AbortSignal.timeout(ms)` bounds a download, with `DEADLINE_EXCEEDED`. */
  readonly signal?: AbortSignal;
}

const MAX_REDIRECTS = 20;
/** A gap up to this size is read and dropped, which is quicker than a new request. */
const MAX_SKIP_BYTES = 1 << 22;
const NO_BYTES = new Uint8Array(0);

function codeOfStatus(status: number): ErrorCode {
  if (status === 401) return 'UNAUTHENTICATED';
  if (status === 403) return 'PERMISSION_DENIED';
  return status >= 500 || status === 429 ? 'UNAVAILABLE' : 'FAILED_PRECONDITION';
}

/** Credentials and the query, which may hold a token, stay out of messages. */
function show(url: URL): string {
  return url.origin + url.pathname;
}

function discard(body: ReadableStream | ReadableStreamDefaultReader | null | undefined): void {
  // A stream that has already failed rejects the cancellation, and nothing more is wanted from it.
  body?.cancel().catch(() => {});
}

export class HttpFolder implements Folder {
  /** `base` ends with a slash. Its query goes with every request. */
  constructor(
    private readonly base: URL,
    private readonly options: HttpOptions,
  ) {}

  nameOf(path: string): string {
    return show(this.#urlOf(path));
  }

  async open(path: string, { stayInside = false }: OpenOptions = {}): Promise<OpenFile | undefined> {
    const url = this.#urlOf(path);
    const request = async (start: number): Promise<Response> => {
      const response = await this.#fetch(url, start > 0 ? { Range: `bytes=${start}-` } : {}, stayInside);
      if (response.ok) return response;
      discard(response.body);
      if (start === 0 ? response.status === 404 || response.status === 410 : response.status === 416)
        return response;
      throw new TensorweaveError(
        codeOfStatus(response.status),
        `${show(url)}: the server answered ${response.status} ${response.statusText}`,
      );
    };
    const response = await request(0);
    return response.ok ? new HttpFile(url, response, request) : undefined;
  }

  list(): string[] {
    return [];
  }

  #urlOf(path: string): URL {
    const url = new URL(this.base);
    url.pathname += path.replace(/[%?#\s]/g, encodeURIComponent);
    return url;
  }

  async #fetch(first: URL, headers: Record<string, string>, stayInside: boolean): Promise<Response> {
    const { fetch: send = fetch, signal } = this.options;
    let url = first;
    for (let redirects = 0; ; redirects++) {
      const [href, credentials] = splitCredentials(url);
      let response: Response;
      try {
        const redirect = stayInside ? 'manual' : 'follow';
        response = await send(href, { headers: { ...credentials, ...headers }, signal, redirect });
      } catch (error) {
        throw withoutSecrets(error, url);
      }
      // A browser does not tell where a redirect leads.
      if (response.type === 'opaqueredirect') throw leadsOutside(show(first), 'another URL');
      const location = response.headers.get('location');
      if (!stayInside || response.ok || location === null || redirects === MAX_REDIRECTS) return response;
      discard(response.body);
      try {
        url = Object.assign(new URL(location, url), { username: first.username, password: first.password });
      } catch {
        throw leadsOutside(show(first), 'an invalid URL');
      }
      if (!show(url).startsWith(show(this.base))) throw leadsOutside(show(first), show(url));
    }
  }
}

class HttpFile implements OpenFile {
  readonly size: number | undefined;
  readonly isHtml: boolean;
  #stream: ReadableStreamDefaultReader<Uint8Array> | undefined;
  /** What has arrived and is not yet taken, and where in the file it starts. */
  #chunk: Uint8Array = NO_BYTES;
  #position = 0;

  constructor(
    private readonly url: URL,
    response: Response,
    private readonly request: (start: number) => Promise<Response>,
  ) {
    const length = response.headers.get('content-length');
    // The length is that of the compressed body, and across origins a browser hides whether there is one.
    const isExact = length !== null && !response.headers.has('content-encoding') && response.type !== 'cors';
    this.size = isExact ? Number(length) : undefined;
    this.isHtml = /html/i.test(response.headers.get('content-type') ?? '');
    this.#stream = response.body?.getReader();
  }

  async readAt(position: number, target: Uint8Array): Promise<number> {
    if (position < this.#position || position > this.#position + this.#chunk.length + MAX_SKIP_BYTES) {
      await this.#restart(position);
    }
    while (position >= this.#position + this.#chunk.length) {
      const next = await this.#nextChunk();
      if (!next) return 0;
      this.#position += this.#chunk.length;
      this.#chunk = next;
    }
    const start = position - this.#position;
    const part = this.#chunk.subarray(start, start + target.length);
    target.set(part);
    return part.length;
  }

  cancel(): void {
    discard(this.#stream);
  }

  close(): void {
    this.cancel();
  }

  async #nextChunk(): Promise<Uint8Array | undefined> {
    try {
      return (await this.#stream?.read())?.value;
    } catch (error) {
      throw withoutSecrets(error, this.url);
    }
  }

  async #restart(position: number): Promise<void> {
    this.close();
    const response = await this.request(position);
    this.#stream = response.ok ? response.body?.getReader() : undefined;
    this.#chunk = NO_BYTES;
    // A server that does not know ranges sends the whole file.
    this.#position = response.status === 206 ? position : 0;
  }
}
