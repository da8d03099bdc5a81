// Hosts that lack WebAssembly, or memories for it, get right answers and one warning. Each case is a process of its
// own, since what a host refuses is remembered.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../build/workspace.js';

/** Three functions with 4 MB of weights each, which is enough to ask for a memory of their own, and an eager op. */
const PROGRAM = `
  const warnings = [];
  console.warn = (message) => warnings.push(message);
  const tw = await import('tensorweave');
  tw.configure({ threads: 2 });
  const x = tw.ones([1, 1024]);
  const layers = [1, 2, 3].map((weight) => {
    const weights = tw.fill([1024, 1024], weight);
    return tw.traced((input) => tw.matMul(input, weights));
  });
  const { result, ops } = tw.profile(() => [...layers, ...layers, (input) => tw.matMul(input, tw.ones([1024, 4]))].map((f) => f(x).values[0]));
  const backends = ops.filter(({ op }) => op === 'MatMul').map(({ backend }) => backend);
  console.log(JSON.stringify({ result, backends, warnings }));`;

const allowMemories = (count: number): string => `
  let left = ${count};
  WebAssembly.Memory = new Proxy(WebAssembly.Memory, {
    construct(Memory, args) {
      if (left-- <= 0) throw new RangeError('could not allocate memory');
      return new Memory(...args);
    },
  });`;

const NO_GROWTH = `
  WebAssembly.Memory = new Proxy(WebAssembly.Memory, { construct: (Memory, [limits]) => new Memory({ ...limits, initial: 0, maximum: 0 }) });`;

test.each([
  ['no WebAssembly', 'delete globalThis.WebAssembly;', 'reference', 'there is no WebAssembly'],
  ['no memory', allowMemories(0), 'reference', 'could not get a WebAssembly memory'],
  ['memories that cannot grow', NO_GROWTH, 'reference', 'MiB of WebAssembly memory'],
  ['one memory', allowMemories(1), 'wasm', 'share one'],
  ['too few memories', allowMemories(4), 'wasm', 'share one'],
])('a host with %s', (_, setup, backend, reason) => {
  const output = execFileSync(process.execPath, ['--input-type=module', '--eval', setup + PROGRAM], {
    cwd: join(root, 'examples'),
    encoding: 'utf8',
  });
  expect(JSON.parse(output)).toEqual({
    result: [1024, 2048, 3072, 1024, 2048, 3072, 1024],
    backends: [backend],
    warnings: [expect.stringContaining(reason)],
  });
});
