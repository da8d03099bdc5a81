import { setTimeout as sleep } from 'node:timers/promises';
import { Tensor } from '@tensorweave/tensor';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { SLOTS } from '../../wasm/src/threads/protocol.js';
import { counting, dense, ints, run, sampleInputs, sketch, weights } from '../../wasm/test/sketch.js';
import { System } from '../src/host/system.js';
import { native } from '../src/index.js';
import * as instructionSets from '../src/instruction-sets.js';
import { SETS } from './sets.js';

const VARIABLE = 'TENSORWEAVE_INSTRUCTION_SET';
const SAME = { strides: [1, 1, 1, 1], padding: 'SAME' };
const DIMS = [1, 61, 59, 19];

/** Has a step of each kind, with sizes that leave a part of every tile and vector. */
const layers = sketch((s) => {
  const y = s.op('Conv2D', [s.input(DIMS), weights(2, 3, 19, 19)], DIMS, SAME);
  const z = s.op('DepthwiseConv2dNative', [y, weights(3, 3, 19, 1)], DIMS, SAME);
  return [z, s.op('Sum', [y, ints([1])], [1, 59, 19]), s.op('Max', [z, ints([3])], [1, 61, 59])];
});
const bytesOf = (outputs) => Buffer.concat(outputs.map((output) => output.bytes()));
const isSame = (outputs, others) => bytesOf(outputs).equals(bytesOf(others));

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  vi.unstubAllGlobals();
});

describe.each(SETS)('with $name', ({ name: instructionSet, isa }) => {
  const check = test.skipIf(!isa);
  const compile = (region, threads = 1) => native({ instructionSet, threads }).compile(region);

  check('sums of integers are those of WebAssembly', () => {
    expect(isSame(compile(layers).run(sampleInputs(layers)), run(layers))).toBe(true);
  });

  check(
    'workers take part, also between runs of WebAssembly, and two threads give the same bits as one',
    async () => {
      const inputs = [
        new Tensor(
          'float32',
          DIMS,
          counting(DIMS).values.map((_, i) => Math.sin(i)),
        ),
      ];
      const expected = compile(layers).run(inputs);
      const compiled = compile(layers, 2);
      run(layers, inputs, 2);
      const notify = vi.spyOn(Atomics, 'notify');
      for (let helped = 0; helped < 5; await sleep(1)) {
        expect(isSame(compiled.run(inputs), expected)).toBe(true);
        if (notify.mock.lastCall[0][SLOTS.done] > 0) helped++;
      }
      expect(isSame(run(layers, inputs, 2), run(layers, inputs, 1))).toBe(true);
    },
  );

  check.each([1, 2])(
    'a product of many rows and several blocks of columns is right, on %i thread(s)',
    (threads) => {
      const region = dense(259, weights(301, 139));
      expect(isSame(compile(region, threads).run(sampleInputs(region)), run(region))).toBe(true);
    },
  );

  check.each([1, 2])('a region still runs after its memory has grown, on %i thread(s)', (threads) => {
    const engine = native({ instructionSet, threads });
    const matrix = weights(1024, 520);
    const [small, large] = [dense(40, matrix), dense(40, weights(1024, 1040))];
    const compiled = engine.compile(small);
    const before = compiled.run(sampleInputs(small));
    const grow = vi.spyOn(WebAssembly.Memory.prototype, 'grow');
    const after = engine.compile(large).run(sampleInputs(large));
    expect(grow).toHaveBeenCalled();
    expect([isSame(compiled.run(sampleInputs(small)), before), isSame(after, run(large))]).toEqual([
      true,
      true,
    ]);
  });

  check('the environment or an option chooses it', () => {
    const verify = vi.spyOn(isa, 'verify');
    vi.stubEnv(VARIABLE, instructionSet);
    native().compile(layers);
    vi.stubEnv(VARIABLE, 'is not read');
    const engine = native({ instructionSet });
    engine.compile(layers);
    expect([engine.name, verify.mock.calls.length]).toEqual(['native', 2]);
  });
});

test('a name that is no instruction set is refused', () => {
  expect(() => native({ instructionSet: 'neon' })).toThrow(
    'instructionSet must be "avx2" or "avx512", got "neon"',
  );
  vi.stubEnv(VARIABLE, 'sse');
  expect(() => native()).toThrow(`${VARIABLE} must be "avx2" or "avx512", got "sse"`);
});

test.each([
  ['darwin', 'x64'],
  ['win32', 'x64'],
  ['linux', 'arm64'],
])('%s on %s has no instruction set', (platform, arch) => {
  vi.stubGlobal('process', { ...process, platform, arch });
  expect(instructionSets.findInstructionSets()).toBe(
    `it needs Node on x86-64 Linux, and this is ${arch} ${platform}`,
  );
});

test.skipIf(!SETS[0].isa)('nor has a system that refuses executable memory', () => {
  vi.spyOn(System.prototype, 'map').mockImplementation(() => {
    throw new Error('mprotect failed');
  });
  expect(instructionSets.findInstructionSets()).toBe('mprotect failed');
});

test('where there is none, it says why once, and WebAssembly serves', () => {
  vi.spyOn(instructionSets, 'hostInstructionSets').mockReturnValue('this is a test');
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  const engines = [native(), native({ threads: 1 })];
  expect(engines.map(({ name }) => name)).toEqual(['wasm', 'wasm']);
  expect(warn.mock.calls).toEqual([[expect.stringMatching(/WebAssembly.*this is a test/)]]);
});
