// Captures the stack that created a value, as text.

/** Any function or class. */
export type Callable = ((...args: never[]) => unknown) | (abstract new (...args: never[]) => unknown);

/** As many as TensorFlow shows. Formatting them is most of the cost of watching a value. */
const MAX_FRAMES = 5;

/**
 * The stack of whoever called `entry`. It is formatted at once, because until then it holds the receiver and
 * the closure of every frame.
 */
export function captureStack(entry: Callable): string {
  if (!Error.captureStackTrace) {
    // Older Firefox and Safari: the first two lines are this function and the one that called it.
    return (new Error().stack ?? '').split('\n').slice(2).join('\n');
  }
  const holder: { stack?: unknown } = {};
  const limit = Error.stackTraceLimit;
  // Unlike assignment, this does not throw where the built-ins are frozen.
  Reflect.set(Error, 'stackTraceLimit', MAX_FRAMES);
  Error.captureStackTrace(holder, entry);
  Reflect.set(Error, 'stackTraceLimit', limit);
  return String(holder.stack);
}

/** The frames of a captured stack, innermost first, without the heading that V8 adds. */
export function framesOf(stack: string): string[] {
  return stack.split('\n').filter((line) => /^\s+at |@/.test(line));
}
