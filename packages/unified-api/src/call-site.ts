// Finds the line of the user's program that an op or an error came from.
import { isTensorweaveError } from '@tensorweave/tensor';

/** Enough to get out of the deepest composite op. */
const MAX_FRAMES = 20;
const FRAME = /(?:^\s+at (?:.*? \()?|@)(.+):\d+:\d+\)?$/;
/** Node's own code, and our packages as a package manager or a CDN lays them out. */
const INSTALLED = /^node:|\/@tensorweave[/+]|\/node_modules\/tensorweave\//;
/** A file of this package in a workspace, where the others are its siblings. */
const IN_WORKSPACE = /^(.*\/)unified-api\/(?:src|dist)\//;
const IN_PACKAGE = /^[\w-]+\/(src|dist)\//;
const HAS_LOCATION = /\n {2}(created|called) at /;

interface Frame {
  readonly file: string;
  readonly location: string;
}

function framesOf(stack = ''): Frame[] {
  return stack.split('\n').flatMap((line) => {
    const file = FRAME.exec(line)?.[1];
    return file ? { file, location: line.slice(line.lastIndexOf(file)).replace(/\)$/, '') } : [];
  });
}

const normalized = (file: string): string => file.replaceAll('\\', '/').replace(/^(file:\/\/)?\//, '');

/** Whether a file is one of the library's, given the file that this code is in. */
export function isLibraryFile(given: string, ownFile: string): boolean {
  const [file, own] = [given, ownFile].map(normalized);
  if (file === own || INSTALLED.test(file.startsWith('node:') ? file : `/${file}`)) return true;
  const packages = IN_WORKSPACE.exec(own)?.[1];
  return packages !== undefined && file.startsWith(packages) && IN_PACKAGE.test(file.slice(packages.length));
}

let ownFile: string | undefined;

/** In a bundle that holds both this code and its user's, the two cannot be told apart, and there is no answer. */
function userLineIn(stack: string | undefined): string | undefined {
  ownFile ??= framesOf(new Error().stack)[0]?.file;
  const own = ownFile ?? '';
  return framesOf(stack).find(({ file }) => !isLibraryFile(file, own))?.location;
}

/** The stack, as `format` gives it where the engine is V8, and otherwise as text. */
function captureStack(format: unknown): unknown {
  const { stackTraceLimit, prepareStackTrace } = Error;
  // Unlike assignment, this does not throw where the built-ins are frozen.
  Reflect.set(Error, 'stackTraceLimit', MAX_FRAMES);
  Reflect.set(Error, 'prepareStackTrace', format);
  try {
    return new Error().stack;
  } finally {
    Reflect.set(Error, 'stackTraceLimit', stackTraceLimit);
    Reflect.set(Error, 'prepareStackTrace', prepareStackTrace);
  }
}

/** Where the user's innermost frame is in the running code, before any source map is applied. */
function positionOf(_: Error, sites: NodeJS.CallSite[]): string {
  const own = sites[0]?.getFileName() ?? '';
  const site = sites.find((site) => {
    const file = site.getFileName();
    return file && !isLibraryFile(file, own);
  });
  return site ? `${site.getFileName()}:${site.getLineNumber()}:${site.getColumnNumber()}` : '';
}

const MAX_REMEMBERED_LINES = 10_000;
const lines = new Map<unknown, string | undefined>();

/**
 * The line of the user's program that is running. Formatting a stack is slow, so it is done once per position.
 * It cannot be put off: until then a stack holds on to its frames' closures, and so to the arguments of a call.
 */
export function userLine(): string | undefined {
  const position = captureStack(positionOf);
  if (!lines.has(position)) {
    if (lines.size >= MAX_REMEMBERED_LINES) lines.clear();
    lines.set(position, userLineIn(String(captureStack(Error.prepareStackTrace))));
  }
  return lines.get(position);
}

/** Adds the user's line to the message of one of our errors, unless it names one already. */
export function withUserLine<E>(error: E): E {
  if (!isTensorweaveError(error) || HAS_LOCATION.test(error.message)) return error;
  const line = userLineIn(error.stack) ?? userLine();
  if (!line) return error;
  const message = `${error.message}\n  called at ${line}`;
  error.stack = error.stack?.replace(error.message, () => message) ?? message;
  error.message = message;
  return error;
}
