// Kernels touch what the native package's proof of bounds takes them to. `npm run fuzz:wasm` tries many more graphs.
import { supports } from '@tensorweave/wasm';
import { describe, expect, test } from 'vitest';
import { footprintOf } from '../../../packages/native/src/bounds.js';
import { sketch, weights } from '../../../packages/wasm/test/sketch.js';
import { interpreted, stepsOf, strays, straysIn } from './footprints.js';
import { randomGraph } from './random-ops.js';

const GRAPHS = 120;
const SAME = { strides: [1, 1, 1, 1], padding: 'SAME' };
const TRANSPOSED = { transpose_a: true, transpose_b: true };

const convolution = (op, dims, filter, outputs = dims[3]) =>
  sketch((s) => s.op(op, [s.input(dims), weights(...filter)], [...dims.slice(0, 3), outputs], SAME));

/** Code that random graphs are too small to get. */
const LARGE = [
  convolution('Conv2D', [1, 9, 10, 37], [3, 3, 37, 70], 70),
  convolution('DepthwiseConv2dNative', [1, 3, 7, 512], [3, 3, 512, 1]),
  convolution('DepthwiseConv2dNative', [1, 4, 29, 88], [3, 3, 88, 1]),
  sketch((s) => s.op('MatMul', [s.input([70, 37]), s.input([75, 70])], [37, 75], TRANSPOSED)),
  sketch((s) => s.op('MatMul', [s.input([2, 33]), s.input([33, 139])], [2, 139])),
];

describe.each(['avx2', 'avx512'])('with %s', (name) => {
  const isa = interpreted(name);

  test('kernels write exactly their stores, and read within their footprints', () => {
    const graphs = Array.from({ length: GRAPHS }, (_, seed) => randomGraph(seed));
    const regions = graphs
      .filter(({ nodes }) => nodes.every(supports))
      .map((g) => g.region(g.chooseOutputs()));
    expect(regions.length).toBeGreaterThan(GRAPHS / 2);
    const kinds = [...regions, ...LARGE].flatMap((region) => stepsOf(region, isa)).map(({ kind }) => kind);
    expect(new Set(kinds).size).toBe(3);
    expect([...regions, ...LARGE].flatMap((region) => straysIn(region, isa))).toEqual([]);
  });

  test('a footprint that is too small is noticed', () => {
    const [step] = stepsOf(
      sketch((s) => s.op('Neg', [s.input([19])])),
      isa,
    );
    const { reads, writes } = footprintOf(step, isa.lanes);
    const tight = reads.map(({ view }) => ({ view, overhang: 0 }));
    expect(strays(step, isa, { writes, reads: tight })).toEqual(['read']);
    expect(strays(step, isa, { reads, writes: [{ ...writes[0], dims: [18] }] })).toEqual(['write']);
  });
});
