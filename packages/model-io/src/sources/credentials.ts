// A URL's user name, password and query: they are sent to its server, and never shown.
import { encodeUtf8, isTensorweaveError, redactUrls, TensorweaveError } from '@tensorweave/tensor';
import { toByteString } from '../bytes.js';

const MAX_CAUSES = 8;
/** A shorter value, as in `?v=1`, would be found all over a message, and is no secret. */
const MIN_SECRET_LENGTH = 4;

/** A stray percent sign stands for itself. */
export function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** `fetch` refuses a URL with credentials, so they move to a header, as HTTP's Basic authentication. */
export function splitCredentials(url: URL): [href: string, headers: Record<string, string>] {
  if (!url.username && !url.password) return [url.href, {}];
  const pair = encodeUtf8(`${percentDecoded(url.username)}:${percentDecoded(url.password)}`);
  const { href } = Object.assign(new URL(url), { username: '', password: '' });
  return [href, { Authorization: `Basic ${btoa(toByteString(pair))}` }];
}

function secretsOf(url: URL): string[] {
  const parts = [url.search, url.username, url.password, ...url.search.split(/[?&][^=&]*=?/)];
  return [...parts, ...parts.map(percentDecoded)]
    .filter(({ length }) => length >= MIN_SECRET_LENGTH)
    .sort((a, b) => b.length - a.length);
}

/**
 * The failure of a request for `url`, fit to be logged. A `fetch` may quote the URL in any field of its error, so where
 * there is a secret, the result is a copy with only the names, messages and codes of the error and its causes.
 */
export function withoutSecrets(failure: unknown, url: URL): unknown {
  const chain: Error[] = [];
  for (let error = failure; error != null && chain.length < MAX_CAUSES; error = (error as Error).cause)
    chain.push(error as Error);
  const messages = chain.map((error) => String(error.message ?? error));
  if (!(url.search || url.username || url.password) && messages.every((text) => redactUrls(text) === text))
    return failure;
  const secrets = secretsOf(url);
  return chain.reduceRight<Error | undefined>((cause, error, i) => {
    const message = secrets.reduce((text, secret) => text.replaceAll(secret, '***'), redactUrls(messages[i]));
    if (isTensorweaveError(error)) return new TensorweaveError(error.code, message, cause && { cause });
    const { name = 'Error', code } = error as NodeJS.ErrnoException;
    return Object.assign(new Error(message, cause && { cause }), { name }, code !== undefined && { code });
  }, undefined);
}
