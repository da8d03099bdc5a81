// What both contexts need to know about graph functions, and about attrs that name them.
import { type GraphFunction, isGraphTensor, memoizeByFunction } from '@tensorweave/graph-core';
import type { AttrsLike, FunctionRef, OpDef } from '@tensorweave/op-defs';
import { invalidArgument } from '@tensorweave/tensor';
import { dtypeOf, type TensorHandle } from '../values.js';

/** A function that a `GraphContext` was finalized to. */
export interface ClosedFunction extends GraphFunction {
  /** What its body took from outside, such as the handles of variables. They are its last inputs. */
  readonly captures: readonly TensorHandle[];
}

export function isGraphFunction(value: unknown): value is GraphFunction {
  const { graph, controlOutputs } = (value ?? {}) as Partial<GraphFunction>;
  return graph !== undefined && Array.isArray(controlOutputs);
}

export function takesFunctions(def: OpDef | undefined): def is OpDef {
  return def?.attrs.some(({ kind }) => kind === 'func') ?? false;
}

/** `attrs` with each function in them, whether given by name or as itself, replaced by what `change` makes of it. */
export function mapFunctionAttrs(
  def: OpDef,
  attrs: AttrsLike,
  change: (fn: GraphFunction | FunctionRef) => unknown,
): AttrsLike {
  const changeOne = (value: unknown): unknown =>
    change(typeof value === 'string' ? { name: value, attrs: {} } : (value as GraphFunction | FunctionRef));
  const changed = { ...attrs };
  for (const { name, kind } of def.attrs) {
    const value = attrs[name];
    if (kind === 'func' && value)
      changed[name] = Array.isArray(value) ? value.map(changeOne) : changeOne(value);
  }
  return changed;
}

export const isStateful: (fn: GraphFunction) => boolean = /* @__PURE__ */ memoizeByFunction(({ graph }) =>
  graph.operations.some(({ def }) => def?.isStateful ?? true),
);

/** The op that calls `fn`, and its attrs. */
export function callOpOf(fn: GraphFunction): { type: string; attrs: AttrsLike } {
  const type = isStateful(fn) ? 'StatefulPartitionedCall' : 'PartitionedCall';
  return { type, attrs: { f: fn, Tout: fn.outputs.map(dtypeOf) } };
}

/** The inputs of a call: `args`, followed by the function's captures unless they are there already. */
export function withCaptures(fn: GraphFunction, args: readonly TensorHandle[]): readonly TensorHandle[] {
  if (args.length === fn.inputs.length) return args;
  const { captures = [] } = fn as Partial<ClosedFunction>;
  const count = fn.inputs.length - captures.length;
  if (args.length === count) return args.concat(captures);
  throw invalidArgument(`function "${fn.name}" takes ${count} arguments, got ${args.length}`);
}

const tracedNames = new WeakMap<object, string>();

export function markTraced({ graph, name }: Pick<GraphFunction, 'graph' | 'name'>): void {
  tracedNames.set(graph, name);
}

/** The error for an input that the current context cannot reach. */
export function foreignTensorError(value: unknown): Error {
  if (!isGraphTensor(value)) return invalidArgument(`expected a tensor, got ${String(value)}`);
  const owner = tracedNames.get(value.graph);
  const origin = value.op.createdAt ? ` (made at ${value.op.createdAt})` : '';
  return invalidArgument(
    owner
      ? `tensor "${value.name}"${origin} escaped from the traced function "${owner}", and has no value outside it. ` +
          'Return it from the function, alone or in arrays and plain objects, or assign it to a variable'
      : `graph tensor "${value.name}"${origin} belongs to another graph than the current context's. ` +
          'Add ops to its graph inside withGraph(graph, fn), or get its value from a Session',
  );
}

/** The traces of one function have one family, and share an engine, which then holds their weights once. */
export const families = new WeakMap<GraphFunction, object>();
