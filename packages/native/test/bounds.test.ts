// The proof refuses a plan that is wrong in any one way. tools/integration/wasm/footprints.test.ts holds the kernels
// to what the proof takes them to touch.
import { scheduleRegion } from '@tensorweave/compiler';
import { describe, expect, test } from 'vitest';
import { targetOf } from '../../wasm/src/compiled-region.js';
import { dense, ints, sketch, weights } from '../../wasm/test/sketch.js';
import { proveInBounds } from '../src/bounds.js';
import { instructionSet } from '../src/instruction-sets.js';

const isa = instructionSet('avx512', {});
const SAME = { strides: [1, 1, 1, 1], padding: 'SAME' };

const REGIONS = {
  loop: sketch((s) => s.op('Neg', [s.op('ReverseV2', [s.input([5, 7]), ints([1])])])),
  product: dense(9, weights(5, 70)),
  inPlace: sketch((s) => s.op('MatMul', [s.input([3, 5]), s.input([5, 70])], [3, 70])),
  window: sketch((s) =>
    s.op('DepthwiseConv2dNative', [s.input([1, 5, 6, 3]), weights(3, 3, 3, 1)], undefined, SAME),
  ),
};

const scheduleOf = (name) => scheduleRegion(REGIONS[name], targetOf(isa));
const shrink = ({ buffer }) => buffer.size--;

describe('the proof', () => {
  test.each(Object.keys(REGIONS))('passes the plan of a %s', (name) => {
    expect(() => proveInBounds(scheduleOf(name), isa.lanes)).not.toThrow();
  });

  test.each([
    [
      'a read before its buffer',
      'loop',
      (step) => step.loads[0].offset--,
      'elements -1 to 33 of a buffer of 35',
    ],
    ['a write after its buffer', 'loop', (step) => step.stores[0].view.offset++, 'elements 1 to 35'],
    ['a stride that is too long', 'loop', (step) => (step.loads[0].strides = [8, -1]), 'elements 0 to 38'],
    ['a stride that is no number', 'loop', (step) => (step.loads[0].strides = [7, Number.NaN]), 'integers'],
    [
      'a view that is smaller than its step',
      'loop',
      (step) => (step.loads[0].dims = [4, 7]),
      'dims of its step',
    ],
    ['an arena that is too small', 'loop', (_, placement) => (placement.bytes -= 64), 'not within the arena'],
    [
      'a buffer without a place',
      'loop',
      (step, { offsets }) => offsets.delete(step.loads[0].buffer),
      'arena',
    ],
    ['a short left operand', 'product', (step) => shrink(step.left), 'elements 0 to 44 of a buffer of 44'],
    ['a short right operand', 'inPlace', (step) => shrink(step.right), 'of a buffer of 349'],
    ['operands of two depths', 'product', (step) => (step.left.dims = [9, 4]), 'do not agree'],
    ['too few rows', 'product', (step) => (step.left.dims = [8, 5]), 'do not agree'],
    [
      'a write to a constant',
      'product',
      (step) => (step.stores[0].view.buffer = step.right.buffer),
      'constant',
    ],
    ['a short image', 'window', (step) => shrink(step.image), 'of a buffer of 89'],
    ['short weights', 'window', (step) => shrink(step.weights), 'of a buffer of 26'],
    ['a window over more than its image', 'window', (step) => step.axes[1].input++, 'does not agree'],
  ])('refuses %s', (_, name, damage, reason) => {
    const schedule = scheduleOf(name);
    damage(schedule.steps.at(-1), schedule.placement);
    expect(() => isa.verify(schedule)).toThrow(
      expect.objectContaining({ code: 'INTERNAL', message: expect.stringContaining(reason) }),
    );
  });

  test('refuses vectors that could overhang the heap', () => {
    expect(() => proveInBounds(scheduleOf('loop'), 2 ** 15)).toThrow('could end after the heap');
  });
});
