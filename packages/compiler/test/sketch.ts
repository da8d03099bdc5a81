// Writes small regions by hand. A node's output has the dims of its first input, unless others are given.
import { type Attrs, resolveAttrs, standardOps } from '@tensorweave/op-defs';
import { type DType, sizeOf, Tensor, tensor } from '@tensorweave/tensor';
import type { Region, RegionNode, RegionValue } from '../src/index.js';

/** Small integers, on which float32 arithmetic is exact. */
export function counting(dims: readonly number[], period = 7): Tensor {
  return new Tensor(
    'float32',
    dims,
    new Float32Array(sizeOf(dims)).map((_, i) => (i % period) - 2),
  );
}

export const constant = (value: Tensor): RegionValue => ({
  dtype: value.dtype,
  dims: value.dims,
  constant: value,
});
export const weights = (...dims: number[]): RegionValue => constant(counting(dims, 5));
export const floats = (values: number | number[]): RegionValue => constant(tensor(values));
export const ints = (values: number | number[] | number[][]): RegionValue =>
  constant(tensor(values, { dtype: 'int32' }));

export class Sketch {
  readonly inputs: RegionValue[] = [];
  readonly nodes: RegionNode[] = [];

  input(dims: number[], dtype: DType = 'float32'): RegionValue {
    this.inputs.push({ dtype, dims });
    return this.inputs[this.inputs.length - 1];
  }

  op(
    op: string,
    inputs: RegionValue[],
    dims = inputs[0].dims,
    given: Attrs = {},
    dtype: DType = 'float32',
  ): RegionValue {
    const attrs = resolveAttrs(
      standardOps.get(op),
      inputs.map((input) => input.dtype),
      given,
    );
    const output = { dtype, dims };
    this.nodes.push({ name: op, op, attrs, inputs, outputs: [output] });
    return output;
  }
}

export function sketch(build: (s: Sketch) => RegionValue | RegionValue[]): Region {
  const s = new Sketch();
  const outputs = [build(s)].flat();
  return { inputs: s.inputs, nodes: s.nodes, outputs };
}

/** `x` times a constant matrix. */
export const dense = (rows: number, matrix: RegionValue): Region =>
  sketch((s) => s.op('MatMul', [s.input([rows, matrix.dims[0]]), matrix], [rows, matrix.dims[1]]));
