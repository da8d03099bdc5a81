// A function cannot hold TensorFlow 1's reference variables, so in one a reference becomes a resource handle.
import type { Operation } from '@tensorweave/graph-core';
import { argDTypes, traitsOf } from '@tensorweave/op-defs';
import { baseDType, dtypeToNumber, type GraphDType, isRefDType } from '@tensorweave/tensor';
import { unimplemented } from '../errors.js';
import type { Node } from './library.js';

/** The others, such as ApplyAdam and ScatterAdd, have a twin whose name starts with `Resource`. */
const TWINS = new Map([
  ['Assign', 'AssignVariableOp'],
  ['AssignAdd', 'AssignAddVariableOp'],
  ['AssignSub', 'AssignSubVariableOp'],
  ['IsVariableInitialized', 'VarIsInitializedOp'],
]);

export const typeAttr = (dtype: GraphDType): { type: number } => ({ type: dtypeToNumber(baseDType(dtype)) });

export function readNode(
  name: string,
  handle: string,
  dtype: GraphDType,
  controls: readonly string[] = [],
): Node {
  return { name, op: 'ReadVariableOp', input: [handle, ...controls], attr: { dtype: typeAttr(dtype) } };
}

/** What takes the place of `node`, which is `op`'s. `isHandle` tells which of its inputs are now handles. */
export function withHandles(op: Operation, node: Node, isHandle: readonly boolean[]): Node[] {
  if (!isHandle.includes(true)) return [node];
  const { name, type, def, graph } = op;
  const given = node.input ?? [];
  const controls = given.slice(op.inputs.length);
  const wantsHandle = def ? argDTypes(def.inputs, op.attrs).map(isRefDType) : [];
  const reads: Node[] = [];
  const operands = op.inputs.map(({ dtype }, i) => {
    if (!isHandle[i] || wantsHandle[i]) return given[i];
    reads.push(readNode(`${name}/read_input_${i}`, given[i], dtype, controls));
    return `${name}/read_input_${i}`;
  });
  const input = [...operands, ...controls];
  if (!wantsHandle.includes(true)) return [...reads, { ...node, input }];

  const { _output_shapes, ...attr } = node.attr ?? {};
  const onHandle = { T: typeAttr('resource') };
  const { valueForm } = traitsOf(type);
  if (valueForm) return [{ name, op: valueForm, input, attr: { ...attr, ...onHandle } }];
  const twin = graph.ops.get(TWINS.get(type) ?? `Resource${type}`);
  if (!twin)
    throw unimplemented(`${op} works on a TensorFlow 1 reference, and has no form that a function can hold`);
  const shared = Object.entries({ dtype: attr.T, ...attr }).filter(([key]) =>
    twin.attrs.some((one) => one.name === key),
  );
  const effect = { name, op: twin.name, input, attr: Object.fromEntries(shared) };
  if (!isRefDType(op.outputs[0]?.dtype ?? 'unknown')) return [...reads, effect];
  // The original hands its reference on once it has written it, and the twin has no output.
  const handedOn = { name, op: 'Identity', input: [operands[0], `^${name}/write`], attr: onHandle };
  return [...reads, { ...effect, name: `${name}/write` }, handedOn];
}
