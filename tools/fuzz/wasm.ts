// Holds the wasm backend to the reference on many more random graphs than the tests do.
// Run it with `npm run fuzz:wasm -- [first seed] [count]`.
import { checkRandomGraph } from '../integration/wasm/check-graph.js';

const [first = 0, count = 5000] = process.argv.slice(2).map(Number);
let failures = 0;
for (let seed = first; seed < first + count; seed++) {
  try {
    checkRandomGraph(seed, 1 + (seed % 2));
  } catch (error) {
    failures++;
    console.error(error instanceof Error ? error.message : error);
  }
}
console.log(`${count - failures} of ${count} graphs agree`);
process.exitCode = failures > 0 ? 1 : 0;
