// Finds the op that stands for an object in a TensorFlow 2 model's graph. The file does not say, but its calls show it.
import { ancestorsOf, decodeTensor, type Graph, type Operation } from '@tensorweave/graph-core';
import type { FunctionRef } from '@tensorweave/op-defs';
import { AttrValue, type MetaGraphDef, type NodeDef, type SavedObjectGraph } from '@tensorweave/protos';
import { decodeUtf8, dtypeToNumber, encodeUtf8, type Tensor } from '@tensorweave/tensor';
import { isResourceOp, isVariableOp } from '../model/walk.js';
import { nodeNameOf } from './op-types.js';

const calleeOf = (op: Operation | undefined): string => (op?.attrs.f as FunctionRef | undefined)?.name ?? '';

/** By object id: the resource that the graph passes where a function has that object as a bound input. */
export function opsByCalls({ concreteFunctions }: SavedObjectGraph, graph: Graph): Map<number, Operation> {
  const ops = new Map<number, Operation>();
  for (const call of graph.operations) {
    const ids = concreteFunctions[calleeOf(call)]?.boundInputs ?? [];
    for (const [i, id] of ids.entries()) {
      const op = call.inputs[call.inputs.length - ids.length + i]?.op;
      if (op && isResourceOp(op)) ops.set(id, op);
    }
  }
  return ops;
}

/** By checkpoint key: the resource that the saver's restore function would hand that tensor to. */
export function opsBySaver({ graphDef, saverDef }: MetaGraphDef, graph: Graph): Map<string, Operation> {
  const ops = new Map<string, Operation>();
  const call = graph.findOperation(nodeNameOf(saverDef?.restoreOpName ?? ''));
  const fn = graphDef?.library?.function.find(({ signature }) => signature?.name === calleeOf(call));
  if (call && !fn) return opsByInlinedSaver(call);
  const passed = new Map(fn?.signature?.inputArg.map(({ name }, i) => [name, call?.inputs[i]?.op]));
  const nodes = new Map(fn?.nodeDef.map((node) => [node.name, node]));
  const nodeOf = (input = ''): NodeDef | undefined => nodes.get(input.split(':')[0]);
  const keys = new Map<string, string>();
  for (const { name, op, input } of nodes.values()) {
    const names = op === 'RestoreV2' && nodeOf(input[1])?.attr.value?.tensor;
    for (const [i, key] of names ? (decodeTensor(names).values as Uint8Array[]).entries() : [])
      keys.set(`${name}:tensors:${i}`, decodeUtf8(key));
  }
  for (const { input } of nodes.values()) {
    const resource = input.map((name) => passed.get(name)).find((op) => op && isResourceOp(op));
    for (const name of input) {
      const key = keys.get(name) ?? keys.get(nodeOf(name)?.input[0] ?? '');
      if (resource && key) ops.set(key, resource);
    }
  }
  return ops;
}

/** The same for a graph whose calls were inlined before it was saved. */
function opsByInlinedSaver(restore: Operation): Map<string, Operation> {
  const ops = new Map<string, Operation>();
  for (const { inputs } of ancestorsOf([restore])) {
    const resource = inputs.find(({ op }) => isResourceOp(op))?.op;
    for (const input of resource ? inputs : []) {
      const { op, index } = input.op.type === 'Identity' ? input.op.inputs[0] : input;
      const keys = op.type === 'RestoreV2' && (op.inputs[1].op.attrs.value as Tensor | undefined);
      if (resource && keys) ops.set(decodeUtf8(keys.values[index] as Uint8Array), resource);
    }
  }
  return ops;
}

/**
 * Keras 3 exports each weight as two variables: the one that its functions use, and a copy that is initialized from
 * it and only saved. Gives the original of each such copy.
 */
export function originalsOfCopies(graph: Graph): Map<Operation, Operation> {
  const originals = new Map<Operation, Operation>();
  for (const { type, inputs } of graph.operations) {
    if (type !== 'AssignVariableOp' || inputs[1].op.type !== 'ReadVariableOp') continue;
    const [copy, original] = [inputs[0].op, inputs[1].op.inputs[0].op];
    if (isVariableOp(copy) && isVariableOp(original)) originals.set(copy, original);
  }
  return originals;
}

/** An anonymous table's op makes a new table on each run. Where it stands for an object, it must give the same one. */
export function nameAnonymousTables({ graphDef }: MetaGraphDef): void {
  const bodies = new Map(graphDef?.library?.function.map((fn) => [fn.signature?.name, fn.nodeDef]));
  const scopes = new Map([['', graphDef?.node ?? []]]);
  for (const [scope, nodes] of scopes) {
    for (const node of nodes) {
      // A model that Python loaded and saved again makes its tables in functions that take nothing.
      const givesHandle = node.attr.Tout?.list?.type[0] === dtypeToNumber('resource');
      const callee = givesHandle && node.input.length === 0 && node.attr.f?.func?.name;
      if (callee) scopes.set(callee, bodies.get(callee) ?? []);
      const type = /^Anonymous(\w*HashTable\w*)/.exec(node.op)?.[1];
      if (!type) continue;
      node.op = `${type}V2`;
      node.attr.shared_name = new AttrValue({ s: encodeUtf8(`anonymous/${scope}/${node.name}`) });
    }
  }
}
