// The one hook through which a gradient tape, or any other observer, sees ops.
import type { GraphFunction, Operation } from '@tensorweave/graph-core';
import type { Attrs, FunctionRef } from '@tensorweave/op-defs';
import { renewed, type Tensor } from '@tensorweave/tensor';
import { callSynchronous } from '../synchronous.js';
import { scope, within } from './scope.js';

/** An op that has just run, or has just been traced, in which case its outputs are graph tensors. */
export interface RecordedOp {
  readonly type: string;
  /** All of them, with types and defaults filled in. */
  readonly attrs: Attrs;
  /** As they were passed: a value or a variable's handle that a trace captured appears as itself. */
  readonly inputs: readonly Tensor[];
  /** Objects that no earlier op has given, so that identity tells where a tensor came from. */
  readonly outputs: readonly Tensor[];
  /** The node, if the op was traced. */
  readonly operation?: Operation | undefined;
  /** The function that an attr such as `f`, `then_branch` or `body` names. */
  getFunction(ref: FunctionRef): GraphFunction | undefined;
}

/** A call, `If` or `While` that is about to run or be traced. */
export interface FunctionalOp {
  readonly type: string;
  readonly inputs: readonly Tensor[];
  /** By attr: `f`; `then_branch` and `else_branch`; or `cond` and `body`. */
  readonly functions: Readonly<Record<string, GraphFunction>>;
}

export interface OpRecorder {
  /** Ops that this method runs are not recorded. */
  record(op: RecordedOp): void;
  /**
   * May compute a functional op's outputs in another way, such as by a function that also gives its intermediate
   * values. The ops that it runs are recorded. Returning undefined lets the op go ahead.
   */
  substitute?(op: FunctionalOp): readonly Tensor[] | undefined;
}

/**
 * Shows `recorder` the ops that `fn` runs or traces in the current context. Of a traced function, a branch or a
 * loop it sees the one op that runs it, and not the ops inside.
 */
export function withRecorder<Result>(recorder: OpRecorder, fn: () => Result): Result {
  const recorders = [...scope.recorders.filter((other) => other !== recorder), recorder];
  return within({ recorders }, () => callSynchronous('a tape or recorder', fn));
}

/** Hides the ops of `fn` from one recorder, or from all. */
export function withoutRecording<Result>(fn: () => Result, recorder?: OpRecorder): Result {
  const recorders = recorder ? scope.recorders.filter((other) => other !== recorder) : [];
  return within({ recorders }, () => callSynchronous('withoutRecording', fn));
}

export function record(op: RecordedOp): void {
  const { recorders } = scope;
  within({ recorders: [] }, () => {
    for (const recorder of recorders) recorder.record(op);
  });
}

/** Records an op that has run. It may have given a tensor that exists already, such as a variable's value, so its outputs are renewed. */
export function recorded(
  type: string,
  attrs: Attrs,
  inputs: readonly Tensor[],
  results: readonly Tensor[],
  getFunction: RecordedOp['getFunction'] = () => undefined,
): readonly Tensor[] {
  const outputs = results.map(renewed);
  record({ type, attrs, inputs, outputs, getFunction });
  return outputs;
}

/** The outputs that the innermost willing recorder puts in place of the op's. */
export function substituteFor(op: FunctionalOp): readonly Tensor[] | undefined {
  for (const recorder of scope.recorders.toReversed()) {
    const outputs = recorder.substitute?.(op);
    if (outputs) return outputs;
  }
  return undefined;
}
