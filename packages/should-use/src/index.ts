// Reports a result that nobody used.
export { checkUsage } from './check-usage.js';
export { mustUseResultOrFatal, shouldUseResult } from './functions.js';
export { type Reporter, setReporter, type UnusedReport } from './reporter.js';
export { addShouldUseWarning, type ShouldUseOptions, setShouldUseEnabled } from './watch.js';
export { markUsed, unwrap } from './wrapper.js';
