// What `#re2js` is in Node. Loading the library takes about 10 ms and few models have a regular expression,
// so it waits for the first one. Other hosts take the library itself: see "imports" in package.json.
const load = () => process.getBuiltinModule('node:module').createRequire(import.meta.url)('re2js');

export const RE2JS = { compile: (pattern) => load().RE2JS.compile(pattern) };
