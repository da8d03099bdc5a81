// Keeps the secrets of URLs out of messages.

/** A scheme, credentials, the host and path, and a query or fragment. A password may hold a stray `@`, `/` or `#`. */
const URL_PARTS =
  /\b([a-z][a-z\d+.-]{1,15}:\/\/)(?:[^\s/?:[]*:(?!\d+\/)[^\s?]*@|[^\s/?]*@)?([^\s?#"]*)(?:[?#][^\s"]*)?/gi;

/** @internal The text, with each URL in it stripped of its user name, password, query and fragment. */
export function redactUrls(text: string): string {
  return text.replace(URL_PARTS, '$1$2');
}
