// Conditionals and loops on tensors. Eagerly they are JavaScript's own; traced, they are TensorFlow's If and While.
import { invalidArgument, type Scalar, type Tensor, type TensorShape } from '@tensorweave/tensor';
import { withUserLine } from './call-site.js';
import type { GraphContext } from './context/graph-context.js';
import { isStateful } from './context/graph-functions.js';
import { isTracing } from './context/scope.js';
import { convertToTensor, op } from './execute.js';
import { beginFunction, executeFunctional, parameterLike, traceIn } from './function/call.js';
import { type Flattened, flatten, tensorLeaf } from './structure.js';
import { callSynchronous, checkSynchronous } from './synchronous.js';
import { describe, dtypeOf, type TensorHandle, type TensorLike, type TensorSource } from './values.js';

/** `T` after it has been through a conditional or a loop, which turn numbers and variables into tensors. */
export type Tensors<T> = T extends Scalar | TensorSource | ArrayBufferView
  ? Tensor
  : T extends readonly unknown[] | Record<string, unknown>
    ? { -readonly [Key in keyof T]: Tensors<T[Key]> }
    : T;

/** The variables of a loop that starts from `State`. */
export type LoopState<State extends unknown[]> = { [Index in keyof State]: Tensors<State[Index]> };

/** What a loop's body may give for `T`: plain data will do for a tensor. */
export type NextOf<T> = T extends Tensor
  ? TensorLike
  : T extends readonly unknown[] | Record<string, unknown>
    ? { readonly [Key in keyof T]: NextOf<T[Key]> }
    : T;

export interface WhileOptions {
  /** Ends the loop after this many iterations, whatever the test says. */
  readonly maximumIterations?: TensorLike | undefined;
}

const fail = (message: string): Error => withUserLine(invalidArgument(message));

const isData = (value: unknown): boolean =>
  ['number', 'bigint', 'boolean', 'string'].includes(typeof value) || ArrayBuffer.isView(value);

/** The leaves of a branch's or body's result, of which plain data has yet to get a dtype. */
function flattenResult(what: string, fn: () => unknown): Flattened<TensorLike> {
  return flatten(callSynchronous(what, fn), (value) =>
    isData(value) ? (value as TensorLike) : tensorLeaf(value),
  );
}

/** A scalar bool. As in JavaScript, a number is true unless it is zero. */
function predicateOf(what: string, given: TensorLike): Tensor {
  let predicate = convertToTensor(given);
  const { shape } = predicate;
  if (shape.dims?.some((dim) => dim !== null && dim !== 1)) {
    throw fail(
      `${what} must be a single value, got ${describe(predicate)}; all() or any() reduces it to one`,
    );
  }
  if (shape.rank !== 0) predicate = op('Reshape', [predicate, []]);
  return predicate.dtype === 'bool' ? predicate : op('Cast', [predicate], { DstT: 'bool' });
}

const isTrue = (predicate: Tensor): boolean => predicate.item() === true;

function unionOfCaptures(contexts: readonly GraphContext[]): TensorHandle[] {
  return [...new Set(contexts.flatMap((context) => context.captures))];
}

/**
 * Gives what `onTrue` or `onFalse` returns, and runs only that one's ops. When traced, both are called once, and
 * must return the same structure with the same dtypes.
 *
 * @example cond(less(x, 0), () => neg(x), () => x)
 */
export function cond<Result>(pred: TensorLike, onTrue: () => Result, onFalse: () => Result): Tensors<Result> {
  checkSynchronous('cond', onTrue);
  checkSynchronous('cond', onFalse);
  const choice = typeof pred === 'boolean' ? pred : predicateOf('the predicate of cond', pred);
  if (typeof choice !== 'boolean' && isTracing())
    return traceCond(choice, onTrue, onFalse) as Tensors<Result>;
  const branch = (typeof choice === 'boolean' ? choice : isTrue(choice)) ? onTrue : onFalse;
  const { leaves, structure } = flattenResult('cond', branch);
  return structure.pack(leaves.map((leaf) => convertToTensor(leaf))) as Tensors<Result>;
}

function traceCond(predicate: Tensor, onTrue: () => unknown, onFalse: () => unknown): unknown {
  const branches = [onTrue, onFalse].map((branch, i) => {
    const context = beginFunction(i === 0 ? 'cond_true' : 'cond_false', { capturesValues: true });
    return traceIn(context, () => {
      const { leaves, structure } = flattenResult('cond', branch);
      return { context, structure, outputs: leaves.map((leaf) => context.capture(convertToTensor(leaf))) };
    });
  });
  const [first, second] = branches;
  if (!first.structure.equals(second.structure)) {
    throw fail(
      `the branches of cond must return the same structure, got ${first.structure} and ${second.structure}`,
    );
  }
  const [dtypes, otherDTypes] = branches.map(({ outputs }) => outputs.map(dtypeOf));
  if (dtypes.join() !== otherDTypes.join()) {
    throw fail(`the branches of cond must return the same dtypes, got (${dtypes}) and (${otherDTypes})`);
  }

  const captures = unionOfCaptures(branches.map(({ context }) => context));
  const [then_branch, else_branch] = branches.map(({ context, outputs }) =>
    context.finalize(outputs, captures),
  );
  const results = executeFunctional(
    isStateful(then_branch) || isStateful(else_branch) ? 'If' : 'StatelessIf',
    [predicate, ...captures],
    { then_branch, else_branch },
    {
      Tout: dtypes,
      output_shapes: first.outputs.map(({ shape }, i) => shape.relax(second.outputs[i].shape)),
    },
  );
  return first.structure.pack(results, second.structure);
}

type LoopFunction = (...state: unknown[]) => unknown;

/**
 * Replaces the loop variables by `body(...variables)` for as long as `test(...variables)` holds, and gives their
 * last values. They keep their structure and dtypes; their shapes may change.
 *
 * @example const [, total] = whileLoop((i) => less(i, 10), (i, sum) => [add(i, 1), add(sum, i)], [0, 0]);
 */
export function whileLoop<State extends unknown[]>(
  test: NoInfer<(...state: LoopState<State>) => TensorLike>,
  body: NoInfer<(...state: LoopState<State>) => NextOf<LoopState<State>>>,
  loopVariables: readonly [...State],
  options?: WhileOptions,
): LoopState<State>;
export function whileLoop(
  test: LoopFunction,
  body: LoopFunction,
  loopVariables: readonly unknown[],
  { maximumIterations }: WhileOptions = {},
): unknown {
  checkSynchronous('whileLoop', test);
  checkSynchronous('whileLoop', body);
  if (!Array.isArray(loopVariables)) {
    throw fail(`the loop variables of whileLoop must be an array, got ${describe(loopVariables)}`);
  }
  // With one variable, the body may return it bare.
  const next: LoopFunction = (...state) => {
    const result = body(...state);
    return state.length === 1 && !Array.isArray(result) ? [result] : result;
  };
  if (maximumIterations === undefined) return loop(test, next, loopVariables);

  const remaining = convertToTensor(maximumIterations, 'int32');
  const limited = loop(
    (left, state) =>
      op('LogicalAnd', [op('Greater', [left as Tensor, 0]), loopPredicate(test, state as unknown[])]),
    (left, state) => [op('Sub', [left as Tensor, 1]), next(...(state as unknown[]))],
    [remaining, loopVariables],
  );
  return limited[1];
}

function loopPredicate(test: LoopFunction, state: readonly unknown[]): Tensor {
  return predicateOf(
    'the test of whileLoop',
    callSynchronous('whileLoop', () => test(...state)) as TensorLike,
  );
}

function loop(test: LoopFunction, body: LoopFunction, loopVariables: readonly unknown[]): unknown[] {
  const { leaves, paths, structure } = flattenResult('whileLoop', () => loopVariables);
  const start = { paths, structure, leaves: leaves.map((leaf) => convertToTensor(leaf)) };
  if (isTracing()) return traceLoop(test, body, start);
  for (let state = start; ; ) {
    const variables = state.structure.pack(state.leaves) as unknown[];
    if (!isTrue(loopPredicate(test, variables))) return variables;
    state = iterate(body, variables, start);
  }
}

/** Calls the body once, and holds its result to the structure and dtypes that the loop started with. */
function iterate(
  body: LoopFunction,
  variables: readonly unknown[],
  start: Flattened<Tensor>,
): Flattened<Tensor> {
  const { leaves, paths, structure } = flattenResult('whileLoop', () => body(...variables));
  if (!structure.equals(start.structure)) {
    throw fail(
      `the body of whileLoop must return the structure of its variables, ${start.structure}, got ${structure}`,
    );
  }
  const checked = leaves.map((leaf, i) => {
    const dtype = dtypeOf(start.leaves[i]);
    const value = convertToTensor(leaf, dtype);
    if (dtypeOf(value) === dtype) return value;
    throw fail(
      `loop variable ${paths[i].join('.')} must keep its dtype, ${dtype}, but the body gave ${value.dtype}`,
    );
  });
  return { leaves: checked, paths, structure };
}

function traceLoop(test: LoopFunction, body: LoopFunction, start: Flattened<Tensor>): unknown[] {
  function traceOn<Result>(
    name: string,
    shapes: readonly TensorShape[],
    fn: (variables: unknown[]) => Result,
  ) {
    const context = beginFunction(name, { capturesValues: true });
    const parameters = start.leaves.map((leaf, i) => parameterLike(context, leaf, shapes[i]));
    return { context, result: traceIn(context, () => fn(start.structure.pack(parameters) as unknown[])) };
  }

  // Finds the shape invariants: the body is retraced with relaxed shapes until a fixed point.
  // Each round forgets a dim or a rank, so this ends.
  let shapes = start.leaves.map(({ shape }) => shape);
  let step = traceOn('while_body', shapes, (variables) => iterate(body, variables, start));
  while (!step.result.leaves.every(({ shape }, i) => shape.isSubtypeOf(shapes[i]))) {
    const { leaves } = step.result;
    shapes = shapes.map((shape, i) => shape.relax(leaves[i].shape));
    step = traceOn('while_body', shapes, (variables) => iterate(body, variables, start));
  }
  const check = traceOn('while_cond', shapes, (variables) => loopPredicate(test, variables));

  const predicate = check.context.capture(check.result);
  const outputs = step.result.leaves.map((leaf) => step.context.capture(leaf));
  const captures = unionOfCaptures([check.context, step.context]);
  const passedOn = captures.map((outer) => step.context.captureAsInput(outer));
  const functions = {
    cond: check.context.finalize([predicate], captures),
    body: step.context.finalize(outputs.concat(passedOn), captures),
  };
  const results = executeFunctional(
    isStateful(functions.cond) || isStateful(functions.body) ? 'While' : 'StatelessWhile',
    [...start.leaves, ...captures],
    functions,
    { output_shapes: shapes.concat(captures.map(({ shape }) => shape)) },
  );
  return step.result.structure.pack(results, start.structure) as unknown[];
}
