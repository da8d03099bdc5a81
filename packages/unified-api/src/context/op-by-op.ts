// Interprets a graph function, so that a context that knows only single ops can run it.
import {
  functionalKindOf,
  functionRefsOf,
  type GraphFunction,
  type GraphTensor,
  type Operation,
  topologicalOrder,
} from '@tensorweave/graph-core';
import { type AttrsLike, type FunctionRef, standardTypeOf, traitsOf } from '@tensorweave/op-defs';
import { errorAt, invalidArgument, limits, type Tensor, TensorweaveError } from '@tensorweave/tensor';
import { isPromiseLike } from '../synchronous.js';
import type { TensorHandle } from '../values.js';
import { checkOutputs } from './dispatch.js';
import { mapFunctionAttrs, takesFunctions, withCaptures } from './graph-functions.js';

/** All that `runOpByOp` needs of a context. */
export interface OpExecutor<Outputs> {
  execute(type: string, inputs: readonly Tensor[], attrs?: AttrsLike): Outputs;
  constant?(value: Tensor): TensorHandle | PromiseLike<TensorHandle>;
}

type Tensors = readonly Tensor[];
/** Yields what the context gave, which may be a promise, and is resumed with its value. */
type Steps = Generator<unknown, Tensors, unknown>;

/**
 * Runs a function by giving its ops to `context.execute` one by one. Parameters, constants, identities, calls,
 * conditionals and loops are followed here, and never given. If the context gives a promise, so does this.
 */
export function runOpByOp(
  context: OpExecutor<readonly TensorHandle[]>,
  fn: GraphFunction,
  args: readonly Tensor[],
): readonly Tensor[];
export function runOpByOp(
  context: OpExecutor<readonly TensorHandle[] | PromiseLike<readonly TensorHandle[]>>,
  fn: GraphFunction,
  args: readonly Tensor[],
): readonly Tensor[] | Promise<readonly Tensor[]>;
export function runOpByOp(
  context: OpExecutor<unknown>,
  fn: GraphFunction,
  args: Tensors,
): Tensors | Promise<Tensors> {
  const steps = interpret(context, fn, withCaptures(fn, args) as Tensors, 0);
  let step = steps.next();
  while (!step.done && !isPromiseLike(step.value)) step = steps.next(step.value);
  return step.done ? step.value : finish(steps, step);
}

async function finish(steps: Steps, first: IteratorResult<unknown, Tensors>): Promise<Tensors> {
  let step = first;
  while (!step.done) {
    step = await Promise.resolve(step.value).then(
      (value) => steps.next(value),
      (error) => steps.throw(error),
    );
  }
  return step.value;
}

function* interpret(context: OpExecutor<unknown>, fn: GraphFunction, args: Tensors, depth: number): Steps {
  if (depth >= limits.maxCallDepth)
    throw new TensorweaveError('RESOURCE_EXHAUSTED', `functions call each other more than ${depth} deep`);
  const { graph, inputs, outputs, controlOutputs } = fn;
  const values = new Map(inputs.map(({ op }, i): [Operation, Tensors] => [op, [args[i]]]));
  const read = ({ op, index }: GraphTensor): Tensor => (values.get(op) as Tensors)[index];
  // A function that lists no control outputs predates them, and runs all its stateful ops.
  const targets =
    controlOutputs.length > 0 ? controlOutputs : graph.operations.filter((op) => op.def?.isStateful);
  for (const op of topologicalOrder([...targets, ...outputs.map((output) => output.op)])) {
    if (values.has(op)) continue;
    try {
      values.set(op, yield* runOp(context, op, op.inputs.map(read), depth));
    } catch (cause) {
      throw errorAt(String(op), cause, { fallback: 'UNKNOWN' });
    }
  }
  return outputs.map(read);
}

function* runOp(context: OpExecutor<unknown>, op: Operation, inputs: Tensors, depth: number): Steps {
  if (functionalKindOf(op)) return yield* runFunctional(context, op, inputs, depth + 1);
  if (traitsOf(op).controlFlow)
    throw new TensorweaveError('UNIMPLEMENTED', 'TF1 control flow cannot run op by op');
  const meaning = standardTypeOf(op);
  if (meaning === 'Identity' || meaning === 'NoOp') return inputs;
  if (meaning === 'Const') {
    const value = op.attrs.value as Tensor;
    return [context.constant ? ((yield context.constant(value)) as Tensor) : value];
  }
  const attrs = takesFunctions(op.def)
    ? mapFunctionAttrs(op.def, op.attrs, (ref) => calleeOf(op, ref as FunctionRef))
    : op.attrs;
  const outputs = checkOutputs(op.type, yield context.execute(op.type, inputs, attrs));
  if (outputs.length >= op.outputCount) return outputs;
  throw invalidArgument(`the context must give ${op.outputCount} tensors, got ${outputs.length}`);
}

function* runFunctional(context: OpExecutor<unknown>, op: Operation, inputs: Tensors, depth: number): Steps {
  const callees = functionRefsOf(op).map(({ ref }) => calleeOf(op, ref));
  const call = (index: number, args: Tensors): Steps => interpret(context, callees[index], args, depth);
  const [first, ...rest] = inputs;
  switch (functionalKindOf(op)) {
    case 'If':
      return yield* call(isTruthy(first) ? 0 : 1, rest);
    case 'Case': {
      const index = Number(first.values[0]);
      return yield* call(index in callees ? index : callees.length - 1, rest);
    }
    case 'While': {
      let state = inputs;
      while (isTruthy((yield* call(0, state))[0])) state = yield* call(1, state);
      return state;
    }
    default:
      return yield* call(0, inputs);
  }
}

function calleeOf({ graph }: Operation, { name, attrs }: FunctionRef): GraphFunction {
  const fn = graph.getFunction(name, attrs);
  if (fn) return fn;
  throw new TensorweaveError('NOT_FOUND', `there is no function "${name}"`);
}

/** As `If` reads its predicate: a scalar unless it is zero or empty text, and any other tensor unless it is empty. */
const isTruthy = (predicate: Tensor): boolean =>
  predicate.rank === 0 ? Boolean(predicate.item()) : predicate.size > 0;
