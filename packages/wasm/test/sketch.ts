// Runs the small regions that the compiler's tests write by hand.
import type { Tensor } from '@tensorweave/tensor';
import { counting } from '../../compiler/test/sketch.js';
import { type Region, WasmEngine } from '../src/index.js';

export { constant, counting, dense, floats, ints, sketch, weights } from '../../compiler/test/sketch.js';

export const sampleInputs = (region: Region): Tensor[] => region.inputs.map(({ dims }) => counting(dims));

export function run(region: Region, inputs = sampleInputs(region), threads = 1): Tensor[] {
  return new WasmEngine({ threads }).compile(region).run(inputs);
}

/** Runs each node as a region of its own, which leaves the passes nothing to do. */
export function runUnfused(region: Region): Tensor[] {
  const values = new Map(sampleInputs(region).map((value, i) => [region.inputs[i], value]));
  for (const node of region.nodes) {
    const inputs = [...new Set(node.inputs.filter((input) => !input.constant))];
    const [result] = run(
      { inputs, nodes: [node], outputs: node.outputs },
      inputs.map((input) => values.get(input)),
    );
    values.set(node.outputs[0], result);
  }
  return region.outputs.map((output) => values.get(output));
}
