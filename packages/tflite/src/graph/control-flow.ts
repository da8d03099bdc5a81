// Conditionals and loops over bodies that capture tensors.
import { createFunction, type GraphFunction, type GraphTensor } from '@tensorweave/graph-core';
import type { DType } from '@tensorweave/tensor';
import { type Builder, type Input, int, opNameFor } from './builder.js';

export interface Body {
  readonly name: string;
  readonly builder: Builder;
  readonly inputs: readonly GraphTensor[];
  readonly outputs: readonly GraphTensor[];
}

/** Functions are known by name throughout a model, whose bodies each start with a library of their own. */
const functionCounts = new WeakMap<Builder['createGraph'], number>();

/** What any of the bodies captures. They must all take the same parameters. */
const capturesOf = (bodies: readonly Body[]): GraphTensor[] => [
  ...new Set(bodies.flatMap(({ builder }) => [...builder.captures.keys()])),
];

function functionOf(
  { name, builder, inputs, outputs }: Body,
  captures: readonly GraphTensor[],
): GraphFunction {
  const count = functionCounts.get(builder.createGraph) ?? 0;
  functionCounts.set(builder.createGraph, count + 1);
  return createFunction(`${opNameFor(name).replace(/\W/g, '_')}_${count}`, builder.graph, {
    inputs: [...inputs, ...captures.map((value) => builder.own(value))],
    outputs: outputs.map((value) => builder.output('result', value)),
    controlOutputs: builder.effects(),
  });
}

/** A body's outputs are used by it too, so they are captured before its parameters are listed. */
const closed = (body: Body): Body => ({
  ...body,
  outputs: body.outputs.map((value) => body.builder.own(value)),
});

const hasEffects = (bodies: readonly Body[]): boolean => bodies.some(({ builder }) => builder.lastEffect);

export function conditional(
  b: Builder,
  condition: GraphTensor,
  args: readonly GraphTensor[],
  branches: readonly [Body, Body],
): readonly GraphTensor[] {
  const bodies = branches.map(closed);
  const captures = capturesOf(bodies);
  const [then_branch, else_branch] = bodies.map((body) => functionOf(body, captures));
  const Tout = then_branch.outputs.map(({ dtype }) => dtype as DType);
  const type = hasEffects(bodies) ? 'If' : 'StatelessIf';
  return b.ops(type, [condition, ...args, ...captures], { then_branch, else_branch, Tout });
}

export function loop(b: Builder, start: readonly Input[], test: Body, step: Body): readonly GraphTensor[] {
  const bodies = [test, step].map(closed);
  const captures = capturesOf(bodies);
  const cond = functionOf(bodies[0], captures);
  const body = functionOf({ ...step, outputs: [...step.outputs, ...captures] }, captures);
  const type = hasEffects(bodies) ? 'While' : 'StatelessWhile';
  return b.ops(type, [...start, ...captures], { cond, body }).slice(0, start.length);
}

/** Takes an item of the sequence and the state, and gives the next state, whose first member is the output. */
export type ScanStep = (b: Builder, item: GraphTensor, state: readonly GraphTensor[]) => GraphTensor[];

export interface Scanned {
  readonly outputs: GraphTensor;
  readonly state: readonly GraphTensor[];
}

/** A sequence of at most this length is unrolled, so that it is compiled as one region. */
const MAX_UNROLLED_STEPS = 128;

export const SCAN_OPS = [
  'StatelessWhile',
  'TensorListFromTensor',
  'TensorListGetItem',
  'TensorListReserve',
  'TensorListSetItem',
  'TensorListStack',
] as const;

/** Runs `step` along the first axis of a float32 sequence, whose `length` is null if it is dynamic. */
export function scan(
  b: Builder,
  sequence: GraphTensor,
  length: number | null,
  start: readonly GraphTensor[],
  step: ScanStep,
): Scanned {
  if (!length || length > MAX_UNROLLED_STEPS) return scanInLoop(b, sequence, start, step);
  let state = start;
  const outputs = b.ops('Unpack', [sequence], { num: length }).map((item) => {
    state = step(b, item, state);
    return state[0];
  });
  return { outputs: b.op('Pack', outputs), state };
}

function scanInLoop(
  b: Builder,
  sequence: GraphTensor,
  start: readonly GraphTensor[],
  step: ScanStep,
): Scanned {
  const [anyShape, attrs] = [int(-1), { element_dtype: 'float32' }] as const;
  const length = b.op('StridedSlice', [b.op('Shape', [sequence]), [0], [1], [1]], { shrink_axis_mask: 1 });
  const items = b.op('TensorListFromTensor', [sequence, anyShape]);
  const initial = [b.constant(int(0)), b.op('TensorListReserve', [anyShape, length], attrs), ...start];

  function bodyOf(name: string, build: (inner: Builder, carried: GraphTensor[]) => GraphTensor[]): Body {
    const builder = b.body();
    const inputs = initial.map((value) => builder.parameterLike(value));
    return { name, builder, inputs, outputs: build(builder, inputs) };
  }

  const test = bodyOf('scan_test', (inner, [time]) => [inner.op('Less', [time, length])]);
  const body = bodyOf('scan_step', (inner, [time, list, ...state]) => {
    const next = step(inner, inner.op('TensorListGetItem', [items, time, anyShape], attrs), state);
    return [inner.op('AddV2', [time, 1]), inner.op('TensorListSetItem', [list, time, next[0]]), ...next];
  });
  const [, list, ...state] = loop(b, initial, test, body);
  return { outputs: b.op('TensorListStack', [list, b.op('Shape', [state[0]])], attrs), state };
}
