// Replaces each call by a copy of its function's body, under the name of the call.
import {
  type BareGraph,
  COLOCATION_PREFIX,
  colocationsOf,
  functionalKindOf,
  functionsCalledBy,
  functionsNeededBy,
  type GraphFunction,
  type GraphTensor,
  knownShape,
  likeness,
  type Operation,
  setColocations,
  targetsOf,
} from '@tensorweave/graph-core';
import { traitsOf } from '@tensorweave/op-defs';
import { baseDType, isRefDType } from '@tensorweave/tensor';
import { type Copy, copyInOrder } from '../copy-in-order.js';
import { pattern } from '../pattern.js';
import { type RewriteOptions, rewrite, standardRule } from '../rewrite.js';
import { isSwitch, type Site } from '../site.js';

/** Calls that nest can double a graph at each level, so those that would take it past this stay calls. */
const MAX_OPS = 1_000_000;

const dtypesOf = (tensors: readonly GraphTensor[]): string =>
  tensors.map(({ dtype }) => baseDType(dtype)).join();

function callsItself(fn: GraphFunction): boolean {
  return functionsNeededBy(fn.graph).some(({ name }) => name === fn.name);
}

/** The shapes recorded in a body hold only for arguments like those that it was traced with. */
function isCalledAsTraced({ inputs, graph }: Operation, fn: GraphFunction): boolean {
  return (
    graph.bodyOf.length === 0 &&
    fn.inputs.every((parameter, i) => {
      const [traced, given] = [parameter, inputs[i]].map((tensor) => knownShape(tensor).dims);
      return (
        !traced ||
        (given?.length === traced.length && traced.every((dim, axis) => (dim ?? given[axis]) === given[axis]))
      );
    })
  );
}

function inline(site: Site, fn: GraphFunction): Operation | undefined {
  const { op: call } = site;
  const { graph } = call;
  const effects = targetsOf(fn).filter((op) => !site.setting.inertness.has(op));
  const fits =
    dtypesOf(call.inputs) === dtypesOf(fn.inputs) && dtypesOf(call.tensors) === dtypesOf(fn.outputs);
  // An effect on a TF1 branch that is not taken would make every result dead.
  const mayDie = effects.length > 0 && fn.graph.operations.some(isSwitch);
  if (!fits || mayDie || graph.operationCount + fn.graph.operationCount > MAX_OPS) return undefined;

  // A call starts once its arguments and control inputs are there, in their branch and frame. So must its body.
  const args = call.inputs.map((arg) => (isRefDType(arg.dtype) ? site.add('Identity', [arg]) : arg));
  const before = new Set([...call.controlInputs, ...args.flatMap((arg) => site.anchorOf(arg))]);
  const start = before.size > 0 ? [site.gather([], before)] : [];
  const parameters = new Map(fn.inputs.map(({ op }, i) => [op, args[i]]));
  const keepsShapes = isCalledAsTraced(call, fn);
  const copies = new Map<string, Operation>();

  const { opOf, tensorOf } = copyInOrder(
    [...fn.outputs.map(({ op }) => op), ...effects],
    (op, inputs, controls): Copy => {
      const arg = parameters.get(op);
      if (arg) return { op: start[0] ?? arg.op, outputs: [arg] };
      const isSource = op.inputs.every((input) => parameters.has(input.op)) && op.controlInputs.length === 0;
      const name = graph.names.find(`${call.name}/${op.name}`);
      const copy = likeness(op, graph, name, inputs, isSource ? start : controls);
      graph.attach(copy);
      adapt(copy, call, keepsShapes);
      for (const callee of functionsCalledBy(op))
        if (!graph.library.get(callee.fn.name)) graph.addFunction(callee.fn);
      site.added.push(copy);
      copies.set(COLOCATION_PREFIX + op.name, copy);
      return { op: copy, outputs: copy.tensors };
    },
  );
  for (const copy of copies.values()) {
    const groups = colocationsOf(copy);
    const partners = groups.flatMap((group) => copies.get(group) ?? []);
    if (groups.length > 0)
      setColocations(
        copy,
        partners.map(({ name }) => COLOCATION_PREFIX + name),
      );
  }
  return site.gather(fn.outputs.map(tensorOf), [...start, ...effects.map(opOf)]);
}

/** Gives a copy the call's device and frames of its own, and drops the shapes that may not hold for this call. */
function adapt(copy: Operation, call: Operation, keepsShapes: boolean): void {
  if (call.device && !copy.device) copy.setDevice(call.device);
  if (traitsOf(copy).controlFlow === 'Enter')
    copy.setAttr('frame_name', `${call.name}/${copy.attrs.frame_name}`);
  if (!keepsShapes && copy.tensors.some(({ declared }) => declared?.shape))
    copy.setAttr('_output_shapes', undefined);
}

/**
 * Replaces calls by the bodies of their functions, also inside branches and loops. The functions stay in the
 * library, until `prune`. An op `dense/Relu` of a call `model` becomes `model/dense/Relu`, and `model:0` keeps its name.
 * A function that calls itself stays. Gives the number of calls that it replaced.
 */
export function inlineFunctions(graph: BareGraph, options?: RewriteOptions): number {
  const recursive = new Map<GraphFunction, boolean>();
  const call = pattern.op(null, null, { where: (op) => functionalKindOf(op) === 'call' });
  const expand = standardRule(call, (_, site) => {
    const fn = functionsCalledBy(site.op)[0]?.fn;
    if (fn && !recursive.has(fn)) recursive.set(fn, callsItself(fn));
    return fn && !recursive.get(fn) ? inline(site, fn) : undefined;
  });
  return rewrite(graph, [expand], options);
}
