// Checks of what no op would refuse. Where static shapes settle one, it adds nothing to a graph.
import type { Tensor } from '@tensorweave/tensor';
import { currentContext, handBuiltContext } from '../context/current.js';
import { convertToTensor, op } from '../execute.js';
import { asTensor, describe, type TensorLike } from '../values.js';
import { argumentError, upTo } from './support.js';

/** A switch. Text or an object of options in its place would otherwise count as true. */
export function flag(value: unknown, name: string): boolean {
  if (!value || value === true || value === 1) return Boolean(value);
  throw argumentError(`${name} must be true or false, got ${describe(value)}`);
}

/** One of some words, given in either case. */
export function choice<const Word extends string>(
  value: unknown,
  name: string,
  words: readonly Word[],
): Word {
  const given = typeof value === 'string' ? value.toLowerCase() : undefined;
  const word = words.find((word) => word.toLowerCase() === given);
  if (word) return word;
  throw argumentError(
    `${name} must be ${words.map((word) => `'${word}'`).join(' or ')}, got ${describe(value)}`,
  );
}

export function checkList(tensors: readonly TensorLike[], what: string): void {
  if (Array.isArray(tensors) && tensors.length > 0) return;
  throw argumentError(`${what} takes an array of one tensor or more, got ${describe(tensors)}`);
}

/** An axis as counted from the start. */
export function axisOf(axis: number, rank: number): number {
  if (Number.isInteger(axis) && axis >= -rank && axis < rank) return (axis + rank) % rank;
  throw argumentError(`axis must be in [${-rank}, ${rank}), got ${describe(axis)}`);
}

/** `x`, with an assertion that fails, showing `data`, unless each of the vector `conditions` is true. */
export function asserting(x: Tensor, conditions: Tensor, data: readonly TensorLike[]): Tensor {
  const inputs = [op('All', [conditions, 0]), ...data.map((item) => convertToTensor(item))];
  const handBuilt = handBuiltContext();
  if (!handBuilt) {
    currentContext().execute('Assert', inputs);
    return x;
  }
  // A session runs only what its fetches depend on.
  const controlInputs = [handBuilt.addNode('Assert', inputs)];
  return asTensor(handBuilt.addNode('Identity', [x], { controlInputs }).outputs[0]);
}

/**
 * `x`, checked to have the shape of the axes of `other` from `start` up to `end`, which count as in `slice`.
 * `rule` says so in an error.
 */
export function shapedLike(x: Tensor, other: Tensor, rule: string, start = 0, end?: number | Tensor): Tensor {
  const wanted = typeof end === 'object' ? null : (other.shape.dims?.slice(start, end) ?? null);
  if (!x.shape.isCompatibleWith(wanted)) throw argumentError(`${rule}, got ${x.shape} and ${other.shape}`);
  if (x.shape.isFullyDefined && wanted?.includes(null) === false) return x;
  const [dims, otherDims] = [op('Shape', [x]), op('Shape', [other])];
  const part =
    start === 0 && end === undefined
      ? otherDims
      : op('StridedSlice', [otherDims, [start], [end ?? 0], [1]], { end_mask: Number(end === undefined) });
  // Joined both ways round, two vectors of any lengths can be compared without broadcasting.
  const joined = (a: Tensor, b: Tensor): Tensor => op('ConcatV2', [a, [-1], b, 0]);
  const compared = wanted && x.shape.dims ? [dims, part] : [joined(dims, part), joined(part, dims)];
  return asserting(x, op('Equal', compared), [`${rule}, got`, dims, otherDims]);
}

/** `x`, ready to broadcast against `target`. It is refused if the result would be larger than `target`. */
export function fitTo(x: Tensor, target: Tensor, name: string): Tensor {
  const [dims, full] = [x.shape.dims, target.shape.dims];
  if (dims?.length === 0) return x;
  if (dims && full) {
    const extra = dims.length - full.length;
    const pairs = dims.map((dim, axis) => [dim, axis < extra ? 1 : full[axis - extra]]);
    if (pairs.some(([dim, size]) => dim !== 1 && dim !== null && size !== null && dim !== size))
      throw argumentError(`${name} must broadcast to shape ${target.shape}, got ${x.shape}`);
    if (extra > 0) return fitTo(op('Squeeze', [x], { squeeze_dims: upTo(extra) }), target, name);
    if (pairs.every(([dim, size]) => dim === 1 || (dim !== null && dim === size))) return x;
  }
  return op('BroadcastTo', [x, op('Shape', [target])]);
}
