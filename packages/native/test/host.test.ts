import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CodePages } from '../src/host/code-pages.js';
import { instructionSetsFor } from '../src/host/processor.js';
import { System } from '../src/host/system.js';
import { nativeInstructionSets } from '../src/index.js';
import { Assembler, RAX } from '../src/x86/assembler.js';

const ALL = { basic: 0x18001000, extended: 0x80030020, savedState: 0xe7 };

test.each([
  ['everything', {}, ['avx512', 'avx2']],
  ['a system that does not save zmm registers', { savedState: 0x07 }, ['avx2']],
  ['AVX-512F without DQ and VL', { extended: 0x10020 }, ['avx2']],
  ['a system that does not save ymm registers', { savedState: 0x03 }, []],
  ['no FMA', { basic: 0x18000000 }, []],
  ['only AVX', { extended: 0 }, []],
])('with %s, the instruction sets are right', (_, flags, sets) => {
  expect(instructionSetsFor({ ...ALL, ...flags })).toEqual(sets);
});

function returning(value) {
  const a = new Assembler(32);
  a.immediate('mov', RAX, value);
  a.plain('ret');
  return { bytes: Uint8Array.from(a.code), entry: 0 };
}

function permissionsAt(address) {
  const mappings = [...readFileSync('/proc/self/maps', 'utf8').matchAll(/^(\w+)-(\w+) (\S+)/gm)];
  return mappings.find(([, from, to]) => Number(`0x${from}`) <= address && address < Number(`0x${to}`))?.[3];
}

describe.skipIf(process.platform !== 'linux' || process.arch !== 'x64')('on x86-64 Linux', () => {
  test('the instruction sets are those that the kernel reports', () => {
    const flags = /^flags\s*:(.*)/m.exec(readFileSync('/proc/cpuinfo', 'utf8'))[1].split(' ');
    const needs = { avx512: ['avx512f', 'avx512dq', 'avx512vl'], avx2: ['avx2', 'fma'] };
    expect(nativeInstructionSets()).toEqual(
      Object.keys(needs).filter((name) => needs[name].every((flag) => flags.includes(flag))),
    );
  });

  test('code can be run, and not written', () => {
    const system = new System();
    const entry = new CodePages(system).entryOf(returning(42));
    expect([permissionsAt(entry), system.functionAt(entry, [])()]).toEqual(['r-xp', 42]);
  });

  test('past the bound the oldest pages are unmapped, and their code is mapped again when it is called', () => {
    const system = new System();
    const pages = new CodePages(system, 2 * 4096);
    const codes = [0, 1, 2, 3, 4].map(returning);
    const entries = new Set();
    for (const value of [0, 1, 2, 3, 4, 0, 4, 1]) {
      const entry = pages.entryOf(codes[value]);
      entries.add(entry);
      expect(system.functionAt(entry, [])()).toBe(value);
    }
    expect([...entries].filter((entry) => permissionsAt(entry) === 'r-xp')).toHaveLength(2);
  });
});
