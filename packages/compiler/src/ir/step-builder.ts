// The vocabulary in which ops are lowered: each method adds steps and gives a view of their result.
import { broadcastDims, type WindowAxis } from '@tensorweave/op-defs';
import { sizeOf, Tensor } from '@tensorweave/tensor';
import type { RegionNode } from '../region.js';
import {
  type Expr,
  isView,
  RESULT,
  type Reducer,
  type Store,
  summarize,
  viewReplacer,
} from './expression.js';
import { bodyOf, loopOf, type Step, type Window } from './step.js';
import {
  broadcastTo,
  coalesce,
  constantView,
  isContiguous,
  type Mix,
  moveAxis,
  newView,
  range,
  regroup,
  selectAxes,
  sliceAxis,
  tryReshape,
  type View,
} from './view.js';

/** How many elements to add before and after, along one axis. */
export type Padding = readonly [before: number, after: number];

/** From this depth on, some products are faster as reductions. */
const MIN_DOT_DEPTH = 32;

/** Memory delivers so many rows of a matrix at once at full speed, but not a few columns of all its rows. */
const BANDS = { sizes: [16, 15, 14, 13, 12, 11, 10, 9, 8], maxRows: 8, minSize: 2 ** 18, minColumns: 256 };

/** A large matrix that is read about once is not worth packing. It is multiplied in bands of this many rows instead. */
function bandFor(rows: number, { buffer, dims, strides }: View): number | undefined {
  const [depth, columns] = dims;
  const isStreamed = !buffer.constant && rows <= BANDS.maxRows && dims.length === 2 && strides[1] === 1;
  if (!isStreamed || columns < BANDS.minColumns || depth * columns < BANDS.minSize) return undefined;
  return BANDS.sizes.find((size) => depth % size === 0 && depth > size);
}

const dimsOf = (expr: Expr): readonly number[] =>
  summarize([expr]).loads.reduce<readonly number[]>((dims, view) => broadcastDims(dims, view.dims), []);

export class StepBuilder {
  readonly steps: Step[] = [];
  /** Single floats, each of which is 0 unless a run fails a check. */
  readonly faults: View[] = [];
  /** The nodes that new steps are credited to. */
  nodes: readonly RegionNode[] = [];

  /** The target's, for lowerings that can trade multiplications for copies. */
  constructor(readonly copyCost?: number) {}

  constant(dims: readonly number[], values: Float32Array | Int32Array): View {
    return constantView(new Tensor(values instanceof Int32Array ? 'int32' : 'float32', dims, values));
  }

  /** A number that depends on shapes. Unlike a literal it is not part of the code, so other shapes can share that. */
  scalar(value: number): View {
    return this.constant([], Float32Array.of(value));
  }

  integer(value: number): View {
    return this.constant([], Int32Array.of(value));
  }

  /** Writes `value`, broadcast as needed, to the elements of `target`. */
  store(target: View, value: Expr, sweep?: number): View {
    const { dims } = target;
    if (sizeOf(dims) === 0) return target;
    const stretched = viewReplacer((view) => broadcastTo(view, dims))(value);
    this.storeAll([{ view: target, value: stretched }], sweep);
    return target;
  }

  /** One loop with several stores, all of whose views have the same dims. */
  storeAll(stores: readonly Store[], sweep?: number): void {
    this.steps.push(loopOf(stores[0].view.dims, sweep, this.nodes, bodyOf(stores)));
  }

  /** Computes `value` at every index of its views, which are broadcast together. */
  map(value: Expr, dims = dimsOf(value)): View {
    return this.store(newView(dims), value);
  }

  /** Reduces `value` along `axes`, which stay as axes of size 1. */
  reduce(reducer: Reducer, value: Expr, axes: readonly number[]): View {
    const dims = dimsOf(value);
    const pending = axes.filter((axis) => dims[axis] > 1).sort((a, b) => a - b);
    if (pending.length === 0) return isView(value) ? value : this.map(value);

    // A loop has one sweep axis: the last of `axes`, and as many before it as every view lets it absorb.
    const views = summarize([value]).loads.map((view) => broadcastTo(view, dims));
    const group = pending.splice(-1);
    while (pending.length > 0) {
      const wider = [pending[pending.length - 1], ...group];
      const parts = views.map((view) => selectAxes(view, wider));
      if (coalesce(parts[0].dims, parts).length > 1) break;
      group.unshift(pending.pop() as number);
    }
    const kept = range(dims.length).filter((axis) => !group.includes(axis));
    const loopDims = [...kept.map((axis) => dims[axis]), sizeOf(group.map((axis) => dims[axis]))];
    const arrange = (view: View): View =>
      regroup(selectAxes(broadcastTo(view, dims), [...kept, ...group]), loopDims);

    const result = newView(dims.map((dim, axis) => (group.includes(axis) ? 1 : dim)));
    this.store(arrange(result), [reducer, viewReplacer(arrange)(value)], kept.length);
    return pending.length > 0 ? this.reduce(reducer, result, pending) : result;
  }

  /** Makes it a fault if any of these masks is not set. The steps after it run all the same. */
  check(isValid: Expr): void {
    this.faults.push(this.reduce('reduceMax', ['select', isValid, 0, 1], range(dimsOf(isValid).length)));
  }

  contiguous(view: View): View {
    return isContiguous(view) ? view : this.map(view);
  }

  /** Free, unless the view's strides cannot express the new dims. */
  reshape(view: View, dims: readonly number[]): View {
    return tryReshape(view, dims) ?? regroup(this.map(view), dims);
  }

  pad(view: View, paddings: readonly Padding[], fill: Expr = 0): View {
    if (paddings.every(([before, after]) => before + after === 0)) return view;
    const padded = newView(view.dims.map((dim, axis) => paddings[axis][0] + dim + paddings[axis][1]));
    let interior = padded;
    for (const [axis, [before, after]] of paddings.entries()) {
      this.store(sliceAxis(interior, axis, 0, before), fill);
      this.store(sliceAxis(interior, axis, before + view.dims[axis], after), fill);
      interior = sliceAxis(interior, axis, before, view.dims[axis]);
    }
    this.store(interior, view);
    return padded;
  }

  /**
   * Multiplies `[...batch, ...rows, ...depth]` by `[...batch, ...depth, columns]`,
   * giving `[...batch, ...rows, columns]`.
   */
  product(left: View, right: View, batchRank: number): View {
    const depthRank = right.dims.length - batchRank - 1;
    const depthStart = left.dims.length - depthRank;
    const columns = right.dims[right.dims.length - 1];
    const resultDims = [...left.dims.slice(0, depthStart), columns];
    const [rows, depth] = [[batchRank, depthStart], [depthStart]].map(([from, to]) => {
      const merged = coalesce(left.dims.slice(from, to), [{ strides: left.strides.slice(from, to) }]);
      return merged.length > 0 ? merged : [1];
    });
    const batch = left.dims.slice(0, batchRank);
    const matrices = regroup(left, [...batch, ...rows, ...depth]);

    // One column would waste all lanes but one; and for one row, transposing the matrix is most of the work.
    const isTurnedForOneRow = sizeOf(rows) === 1 && !right.buffer.constant && right.strides.at(-2) === 1;
    if ((columns === 1 || isTurnedForOneRow) && depth[depth.length - 1] >= MIN_DOT_DEPTH) {
      const byColumn = moveAxis(right, right.dims.length - 1, batchRank);
      const products: Expr = [
        'mul',
        regroup(matrices, [...batch, ...rows, 1, ...depth]),
        this.reshape(byColumn, [...batch, ...rows.map(() => 1), columns, ...depth]),
      ];
      return regroup(
        this.reduce('reduceSum', products, range(matrices.dims.length + 1).slice(-depth.length)),
        resultDims,
      );
    }
    const band = batchRank === 0 && depth.length === 1 && bandFor(sizeOf(rows), right);
    if (band) {
      const split = [depth[0] / band, band];
      const bands = moveAxis(regroup(matrices, [...rows, ...split]), rows.length, 0);
      const partialSums = this.product(bands, regroup(right, [...split, columns]), 1);
      return regroup(this.reduce('reduceSum', partialSums, [0]), resultDims);
    }
    const result = newView([...batch, sizeOf(rows), columns]);
    this.steps.push({
      kind: 'product',
      left: matrices,
      rowRank: rows.length,
      right,
      ...this.#plainResult(result),
    });
    return regroup(result, resultDims);
  }

  /** Multiplies each matrix of `left` by its own mix of the matrices of `right`, which is a contiguous constant. */
  mixedProduct(left: View, right: View, mix: Mix): View {
    const result = newView(left.dims.with(2, right.dims[2]));
    this.steps.push({ kind: 'product', left, rowRank: 1, right, mix, ...this.#plainResult(result) });
    return result;
  }

  window(image: View, axes: readonly WindowAxis[], combine: Window['combine'], weights?: View): View {
    const [batch, , , channels] = image.dims;
    const result = newView([batch, axes[0].output, axes[1].output, channels]);
    const isDirect = image.strides[2] >= 0 && (channels === 1 || image.strides[3] === 1);
    const operands = {
      image: isDirect ? image : this.map(image),
      weights: weights && this.contiguous(weights),
    };
    this.steps.push({ kind: 'window', axes, combine, ...operands, ...this.#plainResult(result) });
    return result;
  }

  #plainResult(view: View): Omit<Step, 'kind'> {
    return { dims: view.dims, nodes: this.nodes, ...bodyOf([{ view, value: RESULT }]) };
  }
}
