// Holds WebAssembly and native code to the reference on many more random graphs than the tests do.
// Run it with `npm run fuzz:wasm -- [first seed] [count]`.
import { BACKENDS } from '../integration/wasm/backends.js';
import { checkRandomGraph } from '../integration/wasm/check-graph.js';

const [first = 0, count = 5000] = process.argv.slice(2).map(Number);
for (const backend of BACKENDS) {
  if (backend.isAbsent) {
    console.log(`${backend.label}: skipped, since it cannot run here`);
    continue;
  }
  let failures = 0;
  for (let seed = first; seed < first + count; seed++) {
    try {
      checkRandomGraph(seed, 1 + (seed % 2), backend);
    } catch (error) {
      failures++;
      process.exitCode = 1;
      console.error(error instanceof Error ? error.message : error);
    }
  }
  console.log(`${backend.label}: ${count - failures} of ${count} graphs agree`);
}
