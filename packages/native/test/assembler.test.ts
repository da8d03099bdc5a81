// The encoder against GNU objdump, which reads back what we wrote.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Assembler, Label, RAX, RSP } from '../src/x86/assembler.js';
import { CONDITIONS, FORMS, IMMEDIATE_OPCODES, INTEGER_OPCODES } from '../src/x86/forms.js';

const hasObjdump = /i386:x86-64/.test(spawnSync('objdump', ['--help'], { encoding: 'utf8' }).stdout ?? '');

function disassemble(code) {
  const folder = mkdtempSync(join(tmpdir(), 'tensorweave-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'code'), Uint8Array.from(code));
  const flags = ['-D', '-b', 'binary', '-m', 'i386:x86-64', '-M', 'intel', '--no-show-raw-insn', 'code'];
  const { stdout } = spawnSync('objdump', flags, { cwd: folder, encoding: 'utf8', maxBuffer: 2 ** 26 });
  // Versions differ in how they spell sizes, broadcasts and encodings.
  return [...stdout.matchAll(/^ *[\da-f]+:\t(.*)/gm)].map(([, text]) =>
    text
      .replace(/\{evex\} |\w+ PTR /g, '')
      .replace(/\w+ BCST (\[.*?\])/, '$1{1to16}')
      .replace(/\[rip\+\w+\](.*?) *# (\w+)/, '[$2]$1')
      .replace(/ +/g, ' ')
      .trim(),
  );
}

/** Each case writes one instruction, and gives its text. */
function expectReadBack(vectorBytes, cases) {
  const a = new Assembler(vectorBytes);
  const expected = cases.map((write) => write(a));
  const actual = disassemble(a.code);
  const wrong = expected.findIndex((text, i) => text !== actual[i]);
  expect([actual[wrong], actual.length]).toEqual([expected[wrong], expected.length]);
}

const range = (count) => Array.from({ length: count }, (_, i) => i);
const hex = (value) => `0x${value.toString(16)}`;
const LOW_NAMES = ['ax', 'cx', 'dx', 'bx', 'sp', 'bp', 'si', 'di'];
const wide = (register) => (register < 8 ? `r${LOW_NAMES[register]}` : `r${register}`);
const narrow = (register) => (register < 8 ? `e${LOW_NAMES[register]}` : `r${register}d`);
const vector = (bytes) => (register) => `${{ 16: 'x', 32: 'y', 64: 'z' }[bytes]}mm${register}`;

function text(place, nameOf) {
  if (typeof place === 'number') return nameOf(place);
  const { base, index, offset, broadcast } = place;
  if (base === undefined) return `[${hex(offset)}]`;
  const displacement =
    offset < 0 ? `-${hex(-offset)}` : offset > 0 || base % 8 === 5 ? `+${hex(offset)}` : '';
  return `[${wide(base)}${index === undefined ? '' : `+${wide(index)}*1`}${displacement}]${broadcast ? '{1to16}' : ''}`;
}

/** Around the limits of a one-byte displacement, at each scale. */
const OFFSETS = [
  0,
  4,
  -4,
  16,
  32,
  64,
  127,
  128,
  -128,
  -129,
  508,
  512,
  2032,
  4064,
  8128,
  8192,
  -8192,
  2 ** 31 - 1,
];
const MEMORIES = [
  { offset: 64 },
  ...range(16).flatMap((base) => [0, 64].map((offset) => ({ base, offset }))),
  ...range(16).flatMap((index) => (index === RSP ? [] : { base: 15 - index, index, offset: 0 })),
  ...OFFSETS.map((offset) => ({ base: 15, index: 3, offset })),
];

/** Operands: v a vector, h half of one, x a quarter, k a mask register, r a general one. m marks what may be memory. */
const SHAPES = {
  'v vm': 'vmovups vsqrtps vcvtdq2ps vcvttps2dq',
  'v vm i': 'vroundps vroundpd',
  'v v i': 'vpslld vpsrad vpsllq',
  'v v vm i': 'vshufps vblendps vpternlogd',
  'v xm': 'vbroadcastss',
  'v hm': 'vcvtps2pd',
  'h v': 'vcvtpd2ps',
  'm v': 'vmovups_store',
  'm x': 'vmovss_store',
  'm v v': 'vmaskmovps_store',
  'rm x i': 'vextractps',
  'xm v i': 'vextractf128',
  'v k': 'vpmovm2d',
  'k v': 'vpmovd2m',
  'k r': 'kmovw',
  'c v vm': 'vcmpps vpcmpeqd vpcmpgtd',
};
const EVEX_NAMES = { vroundps: 'vrndscaleps', vroundpd: 'vrndscalepd', vextractf128: 'vextractf32x4' };

function vectorCases(mnemonic, vectorBytes) {
  const isEvex = vectorBytes === 64;
  const shape =
    Object.keys(SHAPES).find((key) => SHAPES[key].split(' ').includes(mnemonic.replace(' ', '_'))) ??
    'v v vm';
  const kinds = shape.replace('c', isEvex ? 'k' : 'v').split(' ');
  const hasImmediate = kinds.at(-1) === 'i' && kinds.pop();
  const bytes = kinds.some((kind) => 'vh'.includes(kind[0])) ? vectorBytes : 16;
  const names = { v: vector(bytes), h: vector(bytes / 2), x: vector(16), k: (k) => `k${k}`, r: narrow };
  const counts = { k: 8, r: 16 };
  const name = ((isEvex && EVEX_NAMES[mnemonic]) || mnemonic)
    .replace(' store', '')
    .replace('vcmpps', 'vcmpltps');
  const mayBroadcast = isEvex && shape.includes('v v vm') && !FORMS[mnemonic].isDouble;
  const memories = [
    ...MEMORIES,
    ...(mayBroadcast ? MEMORIES.slice(1).map((m) => ({ ...m, broadcast: true })) : []),
  ];

  return [...range(32).map(() => undefined), ...memories].map((memory, i) => (a) => {
    const operands = kinds.map((kind, position) =>
      kind === 'm' || (memory && kind.endsWith('m'))
        ? (memory ?? MEMORIES[i])
        : (i * (2 * position + 1) + position) % (counts[kind[0]] ?? (isEvex ? 32 : 16)),
    );
    a.vector(mnemonic, operands, { bytes, immediate: hasImmediate || mnemonic === 'vcmpps' ? 1 : undefined });
    const texts = operands.map((operand, position) => text(operand, names[kinds[position][0]]));
    return `${name} ${[...texts, ...(hasImmediate ? ['0x1'] : [])].join()}`;
  });
}

describe.skipIf(!hasObjdump)('objdump reads back', () => {
  test.each([
    ['vex', 32],
    ['evex', 64],
  ])('every vector instruction that has a %s encoding', (encoding, vectorBytes) => {
    const mnemonics = Object.keys(FORMS).filter(
      (mnemonic) => (FORMS[mnemonic].only ?? encoding) === encoding,
    );
    expectReadBack(
      vectorBytes,
      mnemonics.flatMap((mnemonic) => vectorCases(mnemonic, vectorBytes)),
    );
  });

  test('stores of some lanes', () => {
    const store = (options, expected) => (a) => {
      a.vector('vmovups store', [{ base: RAX, offset: 64 }, 17], options);
      return `vmovups [rax+0x40]${expected}`;
    };
    expectReadBack(64, [
      store({ mask: 1 }, '{k1},zmm17'),
      store({ bytes: 32 }, ',ymm17'),
      store({ bytes: 16 }, ',xmm17'),
    ]);
  });

  test('every instruction on general registers', () => {
    const cases = [];
    const add = (expected, write) =>
      cases.push((a) => {
        write(a);
        return expected;
      });
    for (const [i, rm] of [...range(16), ...MEMORIES].entries()) {
      const [register, isWide] = [(5 * i) % 16, i % 3 === 0];
      const [sized, short] = [isWide ? wide : narrow, text(rm, narrow)];
      const isMemory = typeof rm !== 'number';
      for (const name of Object.keys(INTEGER_OPCODES).filter((each) => isMemory || each !== 'lea'))
        add(`${name} ${sized(register)},${text(rm, sized)}`, (a) => a.integer(name, register, rm, isWide));
      for (const name of Object.keys(IMMEDIATE_OPCODES))
        for (const value of name.startsWith('sh') ? [5] : [127, 128, -128, -129]) {
          const shown = hex(BigInt.asUintN(isWide ? 64 : 32, BigInt(value)));
          add(`${name} ${text(rm, sized)},${shown}`, (a) => a.immediate(name, rm, value, isWide));
        }
      for (const [name, code] of Object.entries(CONDITIONS))
        add(`cmov${name} ${narrow(register)},${short}`, (a) => a.moveIf(code, register, rm));
      add(`imul ${narrow(register)},${short},0x12c`, (a) => a.multiply(register, rm, 300));
      add(`div ${short}`, (a) => a.divide(rm));
      if (isMemory) {
        add(`mov ${short},${sized(register)}`, (a) => a.store(rm, register, isWide));
        add(`prefetcht1 ${short}`, (a) => a.prefetch(rm));
      } else for (const name of ['push', 'pop', 'call']) add(`${name} ${wide(rm)}`, (a) => a[name](rm));
    }
    for (const name of ['ret', 'cpuid', 'xgetbv', 'vzeroupper']) add(name, (a) => a.plain(name));
    expectReadBack(32, cases);
  });

  test('jumps, forwards and back', () => {
    const a = new Assembler(32);
    const [back, ahead] = [new Label(), new Label()];
    a.jump(ahead, CONDITIONS.l);
    a.place(back);
    a.jump(ahead);
    a.jump(back, CONDITIONS.l ^ 1);
    a.place(ahead);
    expect(disassemble(a.code)).toEqual(['jl 0x11', 'jmp 0x11', 'jge 0x6']);
  });
});
