// Small kernels, run as native code and as WebAssembly, which is the specification of each instruction.
import { describe, expect, test } from 'vitest';
import { f32x4, f64x2, i32, i32x4, i64x2, v128 } from '../../wasm/src/assembler/instructions.js';
import { WEBASSEMBLY } from '../../wasm/src/assembler/webassembly.js';
import { KernelBuilder } from '../../wasm/src/kernels/kernel-builder.js';
import { SETS } from './sets.js';

const range = (count) => Array.from({ length: count }, (_, i) => i);
const FLOATS = [
  0,
  -0,
  1,
  -1.5,
  2.5,
  0.1,
  1e-40,
  -3e-39,
  2 ** 31,
  -(2 ** 31),
  3e38,
  -3e9,
  Infinity,
  -Infinity,
  Number.NaN,
  7,
];
/** Where the results go, and three operands that make every pair of those floats. */
const [RESULTS, OPERANDS, COUNT] = [4096, [0, 1024, 2048], 256];

function compile(isa, generate) {
  const k = new KernelBuilder(isa);
  generate(k);
  return isa.assemble(k.finish());
}

function run(isa, generate, ...parameters) {
  const memory = new WebAssembly.Memory({ initial: 1 });
  const floats = new Float32Array(memory.buffer);
  for (const i of range(COUNT)) {
    for (const [operand, item] of [i, i >> 4, 5 * i + (i >> 4)].entries())
      floats[OPERANDS[operand] / 4 + i] = FLOATS[item % FLOATS.length];
  }
  compile(isa, generate).on(memory, false)(...[0, 1, 2].map((i) => parameters[i] ?? 0));
  return floats.subarray(RESULTS / 4, RESULTS / 4 + COUNT);
}

/** A kernel that applies a formula to each vector of the operands. */
const mapping = (formula) => (k) =>
  k.for(0, 4 * COUNT, k.vectorBytes, (at) =>
    k.do(v128.store(at, RESULTS, formula(k, ...OPERANDS.map((offset) => k.let(v128.load(at, offset)))))),
  );

const asInts = (floats) => [...new Int32Array(floats.buffer, floats.byteOffset, floats.length)];
const asDoubles = (floats) => [...new Float64Array(floats.buffer, floats.byteOffset, floats.length / 2)];
const asFloats = (floats) => [...floats];

/** The others have tests of their own. */
const NOT_LANEWISE = /^(const|load|store|shuffle|extractLane|relaxedMadd)/;
const LANEWISE = [
  ['v128', v128, asInts],
  ['i32x4', i32x4, asInts],
  ['i64x2', i64x2, asInts],
  ['f32x4', f32x4, asFloats],
  ['f64x2', f64x2, asDoubles],
].flatMap(([prefix, table, read]) =>
  Object.entries(table)
    .filter(([name]) => !NOT_LANEWISE.test(name))
    .map(([name, build]) => [
      `${prefix}.${name}`,
      (_, x, y, z) => (name.startsWith('sh') ? build(x, 7) : build(x, y, z)),
      read,
    ]),
);

describe.each(SETS)('$name', ({ isa }) => {
  const check = test.skipIf(!isa);
  const expectAsInWasm = (generate, read = asFloats, ...parameters) =>
    expect(read(run(isa, generate, ...parameters))).toEqual(read(run(WEBASSEMBLY, generate, ...parameters)));

  check.each(LANEWISE)('%s is as in WebAssembly, for subnormal numbers too', (_, formula, read) => {
    expectAsInWasm(mapping(formula), read);
  });

  check.each([[[2, 3, 0, 1]], [[0, 1, 4, 5]], [[0, 4, 1, 5]], [[2, 6, 3, 7]], [[7, 0, 2, 5]]])(
    'the shuffle %j works on each group',
    (lanes) => expectAsInWasm(mapping((_, x, y) => v128.shuffle(x, y, lanes))),
  );

  check('a multiply-add rounds once', () => {
    const fused = (k) =>
      f32x4.relaxedMadd(k.float(1 + 2 ** -12), k.float(1 - 2 ** -12 + 2 ** -23), k.float(-1));
    expect(run(isa, mapping(fused))[0]).toBe(2 ** -24 + 2 ** -35);
  });

  check('each lane is loaded, stored and extracted by its number', () => {
    const reversed = run(isa, (k) => {
      const at = k.let(i32.const(0));
      const lanes = range(k.lanes);
      const x = k.let(lanes.reduce((into, lane) => v128.load32Lane(at, 4 * lane, into, lane), k.float(9)));
      for (const lane of lanes) k.do(v128.store32Lane(at, RESULTS + 4 * (k.lanes - 1 - lane), x, lane));
    });
    expect([...reversed.subarray(0, isa.lanes)]).toEqual(
      FLOATS.slice(0, isa.lanes).map(Math.fround).reverse(),
    );
  });

  check('a masked store writes just its lanes, whether or not the code knows how many', () => {
    for (const count of range(isa.lanes + 1)) {
      for (const isKnown of [true, false]) {
        const store = (k) =>
          k.do(
            isa.wide.storeMasked(
              i32.const(0),
              RESULTS,
              k.float(1),
              isa.wide.firstLanes(isKnown ? count : k.parameters[1]),
            ),
          );
        expect([...run(isa, store, 0, count)]).toEqual(range(COUNT).map((lane) => (lane < count ? 1 : 0)));
      }
    }
  });

  check('far more vectors than registers keep their values', () => {
    const formula = (k, x, y) => {
      const values = range(70).map((i) => k.let(i32x4.add(i % 2 ? x : y, k.bits(i * 0x01010101))));
      const at = (i) => values[i % values.length];
      k.repeat(i32.const(2), () => {
        for (const [i, value] of values.entries())
          k.set(value, i % 3 ? v128.bitselect(at(i + 1), at(3 * i), at(7 * i)) : i32x4.sub(at(i + 9), value));
      });
      return values.reduce((all, value) => k.let(v128.xor(all, value)));
    };
    expectAsInWasm(mapping(formula), asInts);
  });

  check('far more integers than registers keep their values', () => {
    const operations = Object.keys(i32).filter(
      (name) => !['const', 'load', 'select', 'divUnsigned'].includes(name),
    );
    const generate = (k) => {
      const values = range(40).map((i) => k.let(i32.mul(k.parameters[i % 3], 1 - 77 * i)));
      const at = (i) => values[i % values.length];
      k.repeat(i32.const(3), () => {
        for (const [i, value] of values.entries()) {
          const mixed = i32[operations[i % operations.length]](at(i + 5), i % 3 ? at(3 * i) : i - 9);
          k.set(
            value,
            i32.add(i32.select(i32.lt(value, at(i + 1)), mixed, at(i + 2)), i32.divUnsigned(value, 3 + i)),
          );
        }
      });
      // Kernels cannot store an integer, so each shows as the place of a 1.
      for (const [i, value] of values.entries()) {
        const place = i32.sub(value, i32.mul(i32.divUnsigned(value, 5), 5));
        k.do(v128.store32Lane(i32.mul(place, 4), RESULTS + 20 * i, k.float(1), 0));
      }
    };
    expectAsInWasm(generate, asFloats, 12345, -7, 999);
  });

  /** Copies the element that is `address` bytes into the memory, with the address taken from a vector. */
  const gather = (address, lane) => (k) => {
    const pointer = k.let(i32.add(i32x4.extractLane(k.bits(address - 4), lane), 4));
    k.do(v128.store(i32.const(0), RESULTS, v128.load32Splat(pointer)));
  };

  check('an address that comes from data is checked', () => {
    for (const lane of range(isa.lanes)) expect(run(isa, gather(12, lane))[0]).toBe(FLOATS[3]);
    expect(run(isa, gather(65532, 0))[0]).toBe(0);
    for (const address of [65533, 2 ** 31, -4])
      expect(() => run(isa, gather(address, 1))).toThrow('outside its memory');
  });

  check.each([
    ['a write', (k, datum) => k.do(v128.store(datum, 0, k.float(1)))],
    ['a branch', (k, datum) => k.if(datum, () => {})],
    ['a division', (k, datum) => k.let(i32.divUnsigned(1, datum))],
  ])('data may not steer %s, even by way of an earlier round of a loop', (_, use) => {
    const generate = (k) => {
      const datum = k.let(i32.const(4));
      k.repeat(i32.const(2), () => {
        use(k, k.let(i32.add(datum, 4)));
        k.set(datum, i32.load(k.parameters[1]));
      });
    };
    expect(() => compile(isa, generate)).toThrow('data may decide only what is read');
  });
});
