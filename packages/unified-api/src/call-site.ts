// Finds the line of the user's program that an op or an error came from.
import { isTensorweaveError } from '@tensorweave/tensor';

/** Enough to get out of the deepest composite op. */
const MAX_FRAMES = 20;
const FRAME = /(?:^\s+at (?:.*? \()?|@)(.+):\d+:\d+\)?$/;
const LIBRARY_FILE =
  /^node:|[\\/](tensor|tensorweave|op-defs|shape-registry|graph-core|kernels|runtime|unified-api(-testutil)?|autodiff|model-io|should-use|trace-type)[\\/](src|dist)[\\/]/;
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

let ownFile: string | undefined;

/** In a bundle that holds both this code and its user's, the two cannot be told apart, and there is no answer. */
function userLineIn(stack: string | undefined): string | undefined {
  ownFile ??= framesOf(new Error().stack)[0]?.file;
  return framesOf(stack).find(({ file }) => file !== ownFile && !LIBRARY_FILE.test(file))?.location;
}

/** Notes the stack now. Formatting it is most of the cost, and waits until the line is asked for. */
export function captureUserLine(): () => string | undefined {
  const limit = Error.stackTraceLimit;
  // Unlike assignment, this does not throw where the built-ins are frozen.
  Reflect.set(Error, 'stackTraceLimit', MAX_FRAMES);
  const marker = new Error();
  Reflect.set(Error, 'stackTraceLimit', limit);
  return () => userLineIn(marker.stack);
}

/** Adds the user's line to the message of one of our errors, unless it names one already. */
export function withUserLine<E>(error: E): E {
  if (!isTensorweaveError(error) || HAS_LOCATION.test(error.message)) return error;
  const line = userLineIn(error.stack) ?? captureUserLine()();
  if (!line) return error;
  const message = `${error.message}\n  called at ${line}`;
  error.stack = error.stack?.replace(error.message, () => message) ?? message;
  error.message = message;
  return error;
}
