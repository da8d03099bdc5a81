import { expect, test } from 'vitest';
import { encodeModule, signed, toArray, unsigned } from '../src/assembler/encoding.js';
import { FunctionBuilder } from '../src/assembler/function-builder.js';
import { f32x4, i32, v128 } from '../src/assembler/instructions.js';

test.each([
  [unsigned, 127, [0x7f]],
  [unsigned, 624485, [0xe5, 0x8e, 0x26]],
  [unsigned, 2 ** 32 - 1, [0xff, 0xff, 0xff, 0xff, 0x0f]],
  [signed, 64, [0xc0, 0x00]],
  [signed, -64, [0x40]],
  [signed, -123456, [0xc0, 0xbb, 0x78]],
])('LEB128 case %#', (encode, value, bytes) => {
  expect([...toArray(encode(value))]).toEqual(bytes);
});

test.each([1, 2, 3, 4, 5, 8, 9])('an unrolled loop runs exactly %i times', (count) => {
  const f = new FunctionBuilder(1);
  const pointer = f.let(i32.const(0));
  const total = f.let(f.float(0));
  f.repeatUnrolled(f.parameters[0], 4, [{ pointer, step: 4 }], (offsetFor) => {
    f.set(total, f32x4.add(total, v128.load32Splat(pointer, offsetFor(4))));
  });
  f.do(v128.store32Lane(i32.const(0), 0, total, 0));

  const memory = new WebAssembly.Memory({ initial: 1 });
  const floats = new Float32Array(memory.buffer);
  floats.set(Array.from({ length: 16 }, (_, i) => 2 ** i));
  const module = new WebAssembly.Module(encodeModule(f.finish(), false));
  new WebAssembly.Instance(module, { env: { memory } }).exports.run(count);
  expect(floats[0]).toBe(2 ** count - 1);
});
