// Holds the shape functions of ops that have no kernel to what TensorFlow infers.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { buildShapeCase, CASES, labelOf, RECORDED_SHAPES } from './cases.js';

const recorded = JSON.parse(readFileSync(RECORDED_SHAPES, 'utf8'));

test.each(CASES.map((one) => [labelOf(one), one]))('%s', (label, testCase) => {
  const infer = () => buildShapeCase(testCase).outputs.map(({ shape }) => shape.dims);
  const answer = recorded[label];
  expect(answer, 'not recorded: npm run record:shapes').toBeDefined();
  if (typeof answer === 'string') expect(infer).toThrow(expect.objectContaining({ code: answer }));
  else expect(infer()).toEqual(answer);
});

test('a queue tells the shapes of its components, which TensorFlow leaves to its Python wrapper', () => {
  const attrs = { component_types: ['float32', 'int32'], shapes: [[null, 3], []] };
  const queue = buildShapeCase({ op: 'PaddingFIFOQueueV2', attrs });
  const [n] = queue.graph.createOp('Size', queue.outputs).outputs;
  const batch = queue.graph.createOp('QueueDequeueManyV2', [queue.outputs[0], n], {
    attrs: { component_types: attrs.component_types },
  });
  expect(batch.outputs.map(({ shape }) => shape.dims)).toEqual([[1, null, 3], [1]]);
});
