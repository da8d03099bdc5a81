// What `#re2js` is in Node. Loading the library takes about 10 ms and few models have a regular expression,
// so it waits for the first one. Bundlers take the library itself: see "imports" in package.json.
exports.RE2JS = { compile: (pattern) => require('re2js').RE2JS.compile(pattern) };
