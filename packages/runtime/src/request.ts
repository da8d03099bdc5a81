// Reads what a user asks of a session: names or objects of the graph, and values to feed.
import type { Graph, GraphTensor, Operation } from '@tensorweave/graph-core';
import type { KernelRegistry } from '@tensorweave/kernels';
import { baseDType, errorAt, invalidArgument, isTensor, type Tensor, tensor } from '@tensorweave/tensor';
import { checkList, checkObject } from './errors.js';
import { Lowerer, type Request } from './lower/lower.js';
import { missingOps } from './lower/missing-ops.js';

/** A tensor of the graph, or its name: `'y:0'`. */
export type TensorRef = string | GraphTensor;
/** An op to run for its effect, or its name. A tensor stands for its op. */
export type TargetRef = string | Operation | GraphTensor;
/** A tensor, a variable, or plain data to be read as the dtype of the tensor that it feeds. */
export type FeedValue = Parameters<typeof tensor>[0];

export interface CallableSpec {
  readonly feeds?: readonly TensorRef[] | undefined;
  readonly fetches?: readonly TensorRef[] | undefined;
  readonly targets?: readonly TargetRef[] | undefined;
}

export function nameIn(graph: Graph, ref: TargetRef): string {
  if (typeof ref === 'string') return ref;
  if (typeof ref?.name !== 'string')
    throw invalidArgument(`expected a tensor or op of the graph, or its name, got ${String(ref)}`);
  if (('op' in ref ? ref.op : ref).graph !== graph)
    throw invalidArgument(`"${ref.name}" belongs to another graph`);
  return ref.name;
}

export interface Lists {
  readonly feeds: readonly TensorRef[];
  readonly fetches: readonly TensorRef[];
  readonly targets: readonly TargetRef[];
}

/** A spec's lists, checked, and empty where they are left out. */
export function listsOf(spec: CallableSpec): Lists {
  checkObject(spec, 'what to run');
  const { feeds = [], fetches = [], targets = [] } = spec;
  checkList(feeds, 'feeds');
  checkList(fetches, 'fetches');
  checkList(targets, 'targets');
  return { feeds, fetches, targets };
}

export function resolveRequest(graph: Graph, spec: CallableSpec): Request {
  const { feeds, fetches, targets } = listsOf(spec);
  const toTensor = (ref: TensorRef): GraphTensor => graph.getTensor(nameIn(graph, ref));
  const toOp = (name: string): Operation =>
    name.includes(':') ? graph.getTensor(name).op : graph.getOperation(name);
  const fed = feeds.map(toTensor);
  if (new Set(fed).size < fed.length)
    throw invalidArgument(`"${fed.find((feed, i) => fed.indexOf(feed) < i)?.name}" is fed twice`);
  return {
    feeds: fed,
    fetches: fetches.map(toTensor),
    targets: targets.map((ref) => toOp(nameIn(graph, ref))),
  };
}

/** A value for `feed`, checked against its dtype and what is known of its shape. */
export function checkFeed(feed: GraphTensor, given: FeedValue): Tensor {
  const dtype = baseDType(feed.dtype);
  try {
    const value = isTensor(given) ? given : tensor(given, dtype === 'unknown' ? {} : { dtype });
    if (value.dtype !== dtype && dtype !== 'unknown')
      throw invalidArgument(`expected ${dtype}, got ${value.dtype}`);
    const { dims } = feed.shape;
    let fits = dims === null || dims.length === value.rank;
    for (let axis = 0; dims && fits && axis < dims.length; axis++)
      fits = (dims[axis] ?? value.dims[axis]) === value.dims[axis];
    if (!fits) throw invalidArgument(`expected shape ${feed.shape}, got ${value.shape}`);
    return value;
  } catch (cause) {
    throw errorAt(`feed "${feed.name}"`, cause);
  }
}

/**
 * An op with no signature has only the outputs that its consumers show, so the last op of a graph may seem to have
 * none. Gives the op if `ref` names such an output.
 */
export function unknownOpOf(graph: Graph, ref: TensorRef): Operation | undefined {
  if (typeof ref !== 'string') return undefined;
  const [name, index = 0] = ref.split(':');
  const op = graph.findOperation(name);
  return op && !op.def && Number(index) >= op.outputCount ? op : undefined;
}

/** `findMissingOps`, with no default for the kernels. */
export function findMissingKernels(graph: Graph, spec: CallableSpec, kernels: KernelRegistry): string[] {
  const { feeds, fetches, targets } = listsOf(spec);
  const request = resolveRequest(graph, {
    feeds,
    fetches: fetches.filter((ref) => !unknownOpOf(graph, ref)),
    targets: [...targets, ...fetches.flatMap((ref) => unknownOpOf(graph, ref) ?? [])],
  });
  return missingOps(new Lowerer(kernels).lower(request), kernels);
}
