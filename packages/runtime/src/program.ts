// The runtime's intermediate representation: a list of nodes in running order, with no cycles and no names to look up.

import type { RegionNode } from '@tensorweave/compiler';
import type { Operation } from '@tensorweave/graph-core';
import type { Attrs } from '@tensorweave/op-defs';
import { type DType, Tensor } from '@tensorweave/tensor';

/** What flows between nodes. Each is produced once, and is told from others by identity. */
export interface Value {
  readonly dtype: DType;
  /** Known once a program is specialized, unless they depend on data. Known dims imply known liveness. */
  dims: readonly number[] | undefined;
  readonly constant: Tensor | undefined;
  /** For a constant inside a TF1 conditional or loop: what it is unless it is dead. */
  ifLive: Tensor | undefined;
  /** Whether it is expected in row-sparse form. Only speed depends on this. */
  isSparse: boolean;
}

/** A node's level of side effect. Each level includes those before it. */
export const Effect = {
  None: 0,
  /** Runs even if nobody reads its outputs, and before later effects, since it may fail: a target, or a control input. */
  Required: 1,
  /** Has or changes state, and keeps its place among other such nodes. */
  Ordered: 2,
  /** May change a variable. */
  WritesVariables: 3,
} as const;
export type Effect = (typeof Effect)[keyof typeof Effect];

export interface Node {
  readonly name: string;
  readonly op: string;
  readonly attrs: Attrs;
  readonly inputs: readonly Value[];
  readonly outputs: readonly Value[];
  /** Values that it does not read, but that make it dead if they are: TF1 control inputs. */
  readonly guards: readonly Value[];
  readonly effect: Effect;
  /** What a call, a conditional or a loop runs. */
  readonly bodies: readonly Program[] | undefined;
  /** The op that it came from. */
  readonly source: Operation;
}

export interface Program {
  readonly inputs: readonly Value[];
  readonly nodes: readonly Node[];
  readonly outputs: readonly Value[];
  /** Whether it has TF1 control flow, so that a value may be `DEAD`. */
  readonly hasDeadValues: boolean;
  /** The greatest effect of any node. */
  readonly effect: Effect;
}

/** The ops that only programs have. No TensorFlow op has a `$` in its name. */
export const CALL = '$Call';
/** A whole TF1 while loop. Its body is one iteration. */
export const FRAME = '$Frame';
/** TF1's `Switch` and `Merge`, which route dead values, and so are no kernels. */
export const SWITCH = '$Switch';
export const MERGE = '$Merge';
/** Passes on the output of an op with no signature, once it is seen to have the dtype that its reader needs. */
export const CHECK_DTYPE = '$CheckDType';
/** The part of a program that is planned only when the sizes of its inputs are known. */
export const LATER_STAGE = '$LaterStage';

/** What a TF1 `Switch` puts on the output that it did not choose. A node with a dead input is dead too. */
export const DEAD = new Tensor('variant', [], [{}]);

export const NO_VALUES: readonly Value[] = [];

export function newValue(dtype: DType, dims?: readonly number[]): Value {
  return { dtype, dims, constant: undefined, ifLive: undefined, isSparse: false };
}

export function constantValue(constant: Tensor): Value {
  return { dtype: constant.dtype, dims: constant.dims, constant, ifLive: undefined, isSparse: false };
}

export const hasDims = (value: Value): boolean => value.dims !== undefined;

/** Whether the dims of everything that a node reads are known, and it is sure to be live. */
export function hasSizedInputs(node: Node): boolean {
  return node.guards.length === 0 && node.inputs.every(hasDims);
}

export function isSized(node: Node): node is Node & RegionNode {
  return hasSizedInputs(node) && node.outputs.every(hasDims);
}

/** Whether a node runs although some of its inputs are dead. */
export function takesDeadInputs({ op }: Node): boolean {
  return op === MERGE || op === FRAME || op === LATER_STAGE;
}

export function readsOf(node: Node): readonly Value[] {
  return node.guards.length === 0 ? node.inputs : [...node.inputs, ...node.guards];
}

export function greatestEffect(items: readonly { readonly effect: Effect }[]): Effect {
  return items.reduce<Effect>((most, { effect }) => (effect > most ? effect : most), Effect.None);
}

/** The values that some nodes, in running order, read and do not produce themselves, constants aside. */
export function freeValues(nodes: readonly Node[], alsoRead: readonly Value[] = NO_VALUES): Value[] {
  const produced = new Set<Value>();
  const free = new Set<Value>();
  const read = (value: Value): void => {
    if (!value.constant && !produced.has(value)) free.add(value);
  };
  for (const node of nodes) {
    readsOf(node).forEach(read);
    for (const output of node.outputs) produced.add(output);
  }
  alsoRead.forEach(read);
  return [...free];
}

/** A copy of a node that reads other values and produces new ones. `renamed` gains its outputs. */
export function rewire(node: Node, renamed: Map<Value, Value>, rename: (value: Value) => Value): Node {
  const outputs = node.outputs.map((output) => {
    const copy = newValue(output.dtype);
    renamed.set(output, copy);
    return copy;
  });
  const guards = node.guards.length === 0 ? NO_VALUES : node.guards.map(rename);
  // Spelled out, since planning spends a twentieth of its time on a spread here.
  const { name, op, attrs, effect, bodies, source } = node;
  return { name, op, attrs, inputs: node.inputs.map(rename), outputs, guards, effect, bodies, source };
}
