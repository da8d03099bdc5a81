// Rewrites two loops over one set of indices, so that each index of the second reads what the first wrote at it.
import { sizeOf } from '@tensorweave/tensor';
import { type Loop, loopOf, reindex, viewsOf } from '../ir/step.js';
import { coalesce, isWhole, range, regroup, restride, sameView, selectAxes, type View } from '../ir/view.js';

/**
 * The order of axes in which `link` goes through its whole buffer from start to end,
 * followed by the axes along which it stays put. Undefined if there is no such order.
 */
export function storageOrder(link: View): number[] | undefined {
  const axes = range(link.dims.length).filter((axis) => link.dims[axis] > 1);
  const order = axes.sort((a, b) => link.strides[b] - link.strides[a]);
  const moving = selectAxes(
    link,
    order.filter((axis) => link.strides[axis] !== 0),
  );
  return !link.gathered && isWhole(moving) ? order : undefined;
}

/** A loop as seen along one row-major index, where a position counts the indices to its right. */
interface Flattened {
  readonly arrange: (view: View) => View;
  /** The positions at which an axis has to end, since some view is not evenly spaced across them. */
  readonly cuts: number[];
  readonly sweep?: readonly [from: number, to: number];
}

/** `repeats` adds a last axis, along which nothing varies. */
function flatten(loop: Loop, order: readonly number[], repeats: number): Flattened {
  const dims = [...order.map((axis) => loop.dims[axis]), repeats];
  const arrange = (view: View): View => restride(view, dims, [...order.map((axis) => view.strides[axis]), 0]);
  const merged = coalesce(dims, viewsOf(loop).map(arrange));
  const cuts = merged.map((_, axis) => sizeOf(merged.slice(axis)));
  if (loop.sweep === undefined) return { arrange, cuts };
  const axis = order.indexOf(loop.sweep);
  return { arrange, cuts, sweep: [sizeOf(dims.slice(axis + 1)), sizeOf(dims.slice(axis))] };
}

/** `stored` and `loaded` are how the two loops see one buffer. The loops that come back have the same dims and sweep. */
export function alignLoops(producer: Loop, stored: View, consumer: Loop, loaded: View): Loop[] | undefined {
  const loops = [producer, consumer];
  const commonSweep = producer.sweep ?? consumer.sweep;
  if (sameView(stored, loaded) && (consumer.sweep ?? commonSweep) === commonSweep) {
    return loops.map((loop) =>
      loop.sweep === commonSweep ? loop : loopOf(loop.dims, commonSweep, loop.nodes, loop),
    );
  }

  const orders = [stored, loaded].map(storageOrder);
  if (!orders.every((order) => order !== undefined)) return undefined;
  // A loop is larger than the buffer when it reduces to it, or broadcasts from it.
  const sizes = loops.map(({ dims }) => sizeOf(dims));
  const size = Math.max(...sizes);
  const spread = size / stored.buffer.size;
  if (sizes.some((each) => each !== size && each !== stored.buffer.size)) return undefined;
  const flat = loops.map((loop, i) => flatten(loop, orders[i], size / sizes[i]));

  const sweeps = flat.flatMap(({ sweep }) => (sweep ? [sweep] : []));
  const [from, to] = spread > 1 ? [1, spread] : (sweeps[0] ?? [1, 1]);
  // Without a sweep to hoist it out of, the producer's work would be repeated for each broadcast copy.
  if ((spread > 1 && sweeps.length === 0) || sweeps.some((sweep) => sweep[0] !== from || sweep[1] !== to))
    return undefined;

  const cuts = [...new Set([1, from, to, ...flat[0].cuts, ...flat[1].cuts])].sort((a, b) => b - a);
  const dims = cuts.slice(1).map((cut, axis) => cuts[axis] / cut);
  if (!dims.every(Number.isInteger) || cuts.some((cut) => cut > from && cut < to)) return undefined;
  const sweep = sweeps.length > 0 ? cuts.indexOf(to) : undefined;
  return loops.map((loop, i) =>
    loopOf(
      dims,
      sweep,
      loop.nodes,
      reindex(loop, (view) => regroup(flat[i].arrange(view), dims)),
    ),
  );
}
