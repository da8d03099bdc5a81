// Holds WebAssembly and native code to the reference on many more random graphs than the tests do, and
// native kernels to their footprints.
// Run it with `npm run fuzz:wasm -- [first seed] [count]`.
import { supports } from '@tensorweave/wasm';
import { BACKENDS } from '../integration/wasm/backends.js';
import { checkRandomGraph } from '../integration/wasm/check-graph.js';
import { interpreted, straysIn } from '../integration/wasm/footprints.js';
import { randomGraph } from '../integration/wasm/random-ops.js';

const [first = 0, count = 5000] = process.argv.slice(2).map(Number);

function fuzz(label: string, claim: string, check: (seed: number) => unknown): void {
  let failures = 0;
  for (let seed = first; seed < first + count; seed++) {
    try {
      check(seed);
    } catch (error) {
      failures++;
      process.exitCode = 1;
      console.error(error instanceof Error ? error.message : error);
    }
  }
  console.log(`${label}: ${count - failures} of ${count} graphs ${claim}`);
}

for (const backend of BACKENDS) {
  if (backend.isAbsent) console.log(`${backend.label}: skipped, since it cannot run here`);
  else fuzz(backend.label, 'agree', (seed) => checkRandomGraph(seed, 1 + (seed % 2), backend));
}

const sets = [interpreted('avx2'), interpreted('avx512')];
fuzz('native kernels', 'keep to their footprints', (seed) => {
  const g = randomGraph(seed);
  const [fault] = g.nodes.every(supports) ? straysIn(g.region(g.chooseOutputs()), sets[seed % 2]) : [];
  if (fault) throw new Error(`graph ${seed}: ${fault}\n${g}`);
});
