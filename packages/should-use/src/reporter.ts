// Words a report and delivers it.
import { framesOf } from './stack.js';

/** What a reporter is told about a value that was never used. */
export interface UnusedReport {
  readonly message: string;
  /** Whether the value came from `mustUseResultOrFatal`, or was watched with `{ fatal: true }`. */
  readonly fatal: boolean;
}

/** Receives each report that `checkUsage` does not turn into an error. */
export type Reporter = (report: UnusedReport) => void;

/** All that is remembered of a watched value. Being text, it keeps nothing alive. */
export interface Evidence {
  readonly type: string;
  readonly description: string;
  readonly stack: string;
  /** The name of the function that returned the value, or `''`. */
  readonly producer: string;
  readonly fatal: boolean;
}

let reporter: Reporter | undefined;
const warnedSites = new Set<string>();

/**
 * Sends reports to `next` in place of stderr; a fatal one then ends nothing unless `next` does.
 * With no argument, restores the default. Returns the reporter that was set before.
 */
export function setReporter(next?: Reporter | null): Reporter | undefined {
  if (next != null && typeof next !== 'function') {
    throw new TypeError(
      `setReporter takes a function, or nothing to restore the default; got ${typeof next}`,
    );
  }
  const previous = reporter;
  reporter = next ?? undefined;
  return previous;
}

export function messageFor({ type, description, stack, producer }: Evidence): string {
  return [
    `Object was never used (type ${type}): ${description}`,
    'If that is intended, pass it to markUsed() or call its markUsed() method.',
    producer ? `It was created by ${producer}(), called here:` : 'It was created here:',
    ...framesOf(stack),
  ].join('\n');
}

/** Tells the reporter, or else stderr. `exiting` says that the process is already on its way out. */
export function report(evidence: Evidence, exiting: boolean): void {
  if (reporter) reporter({ message: messageFor(evidence), fatal: evidence.fatal });
  else if (evidence.fatal) fail(messageFor(evidence), exiting);
  else warnOncePerSite(evidence);
}

function warnOncePerSite(evidence: Evidence): void {
  const site = framesOf(evidence.stack)[0] ?? evidence.type;
  if (warnedSites.has(site)) return;
  warnedSites.add(site);
  console.warn(messageFor(evidence));
}

function fail(message: string, exiting: boolean): void {
  const { process } = globalThis;
  // A page cannot be ended; an uncaught error is the nearest thing.
  if (typeof process?.exit !== 'function') throw new Error(message);
  console.error(message);
  process.exitCode ||= 1;
  if (!exiting) process.exit();
}
