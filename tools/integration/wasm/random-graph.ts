// A graph that is grown at random, and evaluated on the reference kernels as it grows.
//
// Inputs are small multiples of 1/4, on which most arithmetic is exact in any order. Ops that would magnify a
// rounding error (a comparison, a floor, a logarithm) are given exact values only, so a tight tolerance is fair.
import { Graph, type GraphTensor } from '@tensorweave/graph-core';
import type { Attrs } from '@tensorweave/op-defs';
import { EagerExecutor } from '@tensorweave/runtime';
import { type DType, type NumberArray, sizeOf, Tensor, tensor } from '@tensorweave/tensor';
import type { Region, RegionNode, RegionValue } from '@tensorweave/wasm';

export interface Value extends RegionValue {
  readonly symbol: GraphTensor;
  readonly expected: Tensor;
  readonly isExact: boolean;
  /** The largest finite number among this and what it was computed from. Errors are relative to that. */
  readonly magnitude: number;
}

const SIZES = [1, 1, 2, 2, 3, 3, 4, 5, 6, 7, 8, 9, 13, 16, 17];
const LONG_SIZES = [24, 33, 64, 70, 130];
const SPECIALS = [Number.NaN, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];

const reference = new EagerExecutor({ backend: 'reference' });

const finiteItems = ({ values }: Tensor): number[] =>
  Array.from(values as NumberArray).filter(Number.isFinite);

export class RandomGraph {
  readonly graph = new Graph();
  readonly nodes: RegionNode[] = [];
  readonly feeds: Value[] = [];
  /** The float32 values that later ops may read. */
  readonly pool: Value[] = [];
  #state: number;
  readonly #hasSpecials: boolean;

  constructor(seed: number) {
    this.#state = seed;
    this.#hasSpecials = this.chance(0.4);
  }

  /** An integer from `low` to `high`, both included. */
  int(low: number, high: number): number {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.#state ^ (this.#state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return low + (((bits ^ (bits >>> 15)) >>> 0) % (high - low + 1));
  }

  chance(probability: number): boolean {
    return this.int(0, 999) < 1000 * probability;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.int(0, items.length - 1)];
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    const left = [...items];
    return items.map(() => left.splice(this.int(0, left.length - 1), 1)[0]);
  }

  size(): number {
    return this.chance(0.01) ? 0 : this.pick(this.chance(0.12) ? LONG_SIZES : SIZES);
  }

  /** A new feed or constant. Constants are finite, like weights. */
  leaf(dims: readonly number[], isConstant = this.chance(0.5)): Value {
    // Infinity times what is zero only within rounding could rightly be anything.
    const specialShare =
      this.#hasSpecials && !isConstant && this.pool.every(({ isExact }) => isExact) ? 0.02 : 0;
    const values = new Float32Array(sizeOf(dims)).map(() =>
      this.chance(specialShare) ? this.pick(SPECIALS) : this.int(-6, 6) / 4,
    );
    const expected = new Tensor('float32', dims, values);
    return isConstant ? this.constant(expected) : this.feed(expected);
  }

  /** A new feed or constant of integers, each of which `item` gives from its position. */
  integers(dims: readonly number[], item: (position: number) => number, dtype: DType = 'int32'): Value {
    const items = Array.from({ length: sizeOf(dims) }, (_, position) => item(position));
    const expected = tensor(items, { dtype, shape: [...dims] });
    return this.chance(0.3) && items.length > 0 ? this.constant(expected) : this.feed(expected);
  }

  feed(expected: Tensor): Value {
    const { dtype, dims } = expected;
    const [symbol] = this.graph.createOp('Placeholder', [], { attrs: { dtype, shape: [...dims] } }).outputs;
    const feed = { dtype, dims, symbol, expected, isExact: true, magnitude: 2 };
    this.feeds.push(feed);
    return feed;
  }

  constant(constant: Tensor): Value {
    const { dtype, dims } = constant;
    const [symbol] = this.graph.createOp('Const', [], { attrs: { dtype, value: constant } }).outputs;
    return { dtype, dims, constant, symbol, expected: constant, isExact: true, magnitude: 2 };
  }

  ints(items: number | number[] | number[][]): Value {
    return this.constant(tensor(items, { dtype: 'int32' }));
  }

  /** A value that was computed earlier and has these dims, or else a new one. */
  like(dims: readonly number[]): Value {
    const fitting = this.pool.filter((value) => String(value.dims) === String(dims));
    return fitting.length > 0 && this.chance(0.6) ? this.pick(fitting) : this.leaf(dims);
  }

  /** `rounds` marks an op whose result can differ by rounding even on exact inputs. */
  apply(op: string, inputs: readonly Value[], given: Attrs = {}, rounds = false): Value[] {
    const results = reference.execute(
      op,
      inputs.map(({ expected }) => expected),
      given,
    );
    const {
      name,
      attrs,
      outputs: symbols,
    } = this.graph.createOp(
      op,
      inputs.map(({ symbol }) => symbol),
      { attrs: given, checkShapes: true },
    );
    const outputs = results.map((expected, i): Value => {
      // Integers are exact however large they are.
      const items = expected.dtype === 'float32' ? finiteItems(expected) : [];
      const magnitude = items.reduce(
        (most, item) => Math.max(most, Math.abs(item)),
        Math.max(...inputs.map((input) => input.magnitude)),
      );
      const hasFewBits = magnitude < 64 && items.every((item) => Number.isInteger(item * 16));
      const isExact = !rounds && hasFewBits && inputs.every((input) => input.isExact);
      return { dtype: expected.dtype, dims: expected.dims, symbol: symbols[i], expected, isExact, magnitude };
    });
    this.nodes.push({ name, op, attrs, inputs, outputs });
    this.pool.push(
      ...outputs
        .slice(0, 3)
        .filter(({ dtype, dims }, i) => dtype === 'float32' && (i === 0 || sizeOf(dims) > 0)),
    );
    return outputs;
  }

  op(...args: Parameters<RandomGraph['apply']>): Value {
    return this.apply(...args)[0];
  }

  /** What nothing reads, and a few values besides. */
  chooseOutputs(): Value[] {
    const read = new Set(this.nodes.flatMap(({ inputs }) => inputs));
    return this.pool.filter((value) => !read.has(value) || this.chance(0.1));
  }

  region(outputs: readonly Value[]): Region {
    return { inputs: this.feeds, nodes: this.nodes, outputs };
  }

  toString(): string {
    const show = (value: RegionValue): string => `${(value as Value).symbol.name}[${value.dims}]`;
    return this.nodes
      .map(
        ({ inputs, outputs, attrs }) =>
          `${outputs.map(show)} <- ${inputs.map(show)} ${JSON.stringify(attrs)}`,
      )
      .join('\n');
  }
}

/** Describes the first way in which `actual` is not the value that the reference gave. */
export function mismatch(
  actual: Tensor,
  { expected, isExact, magnitude, symbol }: Value,
): string | undefined {
  if (actual.dtype !== expected.dtype || String(actual.dims) !== String(expected.dims))
    return `${symbol.name} is ${actual}`;
  const [got, want] = [actual.values, expected.values] as NumberArray[];
  const tolerance = isExact ? 0 : 2e-5 * magnitude;
  const index = want.findIndex(
    (item, i) => !(Object.is(item, got[i]) || Math.abs(item - got[i]) <= tolerance),
  );
  return index < 0 ? undefined : `${symbol.name}[${index}] is ${got[index]}, and should be ${want[index]}`;
}
