import { afterEach, expect, test, vi } from 'vitest';
import { canLower, estimateWork, scheduleRegion } from '../src/index.js';
import { matmul } from '../src/lowering/matmul.js';
import { dense, floats, ints, sketch, weights } from './sketch.js';

afterEach(() => vi.restoreAllMocks());

const nodeOf = (build) => sketch(build).nodes[0];

test.each([
  ['a dtype with no lowering', (s) => s.op('Neg', [s.input([3], 'float64')], [3], {}, 'float64')],
  ['a case that the lowering leaves out', (s) => s.op('Sum', [s.input([3]), s.input([], 'int32')], [])],
  ['an invalid node', (s) => s.op('AddV2', [s.input([3]), s.input([4])])],
])('%s is refused', (_, build) => expect(canLower(nodeOf(build))).toBe(false));

test('a bug in a lowering is no refusal', () => {
  const [node] = dense(2, weights(3, 4)).nodes;
  expect(canLower(node)).toBe(true);
  vi.spyOn(matmul, 'MatMul').mockImplementation((_, inputs) => inputs[2].dims);
  expect(() => canLower(node)).toThrow(
    expect.objectContaining({
      code: 'INTERNAL',
      message: expect.stringContaining('lowering MatMul'),
      cause: expect.any(TypeError),
    }),
  );
});

test('a product is more work than its data, and a copy is none', () => {
  const [product, sum, copy] = [
    (s) => s.op('MatMul', [s.input([64, 64]), weights(64, 64)]),
    (s) => s.op('AddV2', [s.input([64, 64]), weights(64, 64)]),
    (s) => s.op('Reshape', [s.input([64, 64]), ints([-1])], [4096]),
  ].map((build) => estimateWork(nodeOf(build)));
  expect(product).toBeGreaterThan(32 * sum);
  expect([sum > 4096, copy]).toEqual([true, 0]);
});

test("panels and buffers follow the target, and a folded scale is part of the weights' packing", () => {
  const region = sketch((s) =>
    s.op('Mul', [s.op('MatMul', [s.input([3, 5]), weights(5, 20)], [3, 20]), floats(2)]),
  );
  const { steps, placement } = scheduleRegion(region, { panelWidth: () => 16, alignment: 256 });
  expect(steps).toMatchObject([{ kind: 'packedProduct', right: { dims: [2, 5, 16] } }]);
  expect(steps[0]).not.toHaveProperty('scale');
  expect(steps[0].right.buffer.packing.scale).toEqual(new Float32Array(20).fill(2));
  expect([...placement.offsets.values()]).toEqual([0, 256]);
});
