// The types of `model.object`. What a model has is known only once it is loaded, so cast to your own interface for more.
import type { Tensor } from '@tensorweave/tensor';
import type { PreparedCall, Variable } from '@tensorweave/unified-api';

/** A saved `tf.function`, or a saved concrete function. */
export interface LoadedFunction {
  /**
   * Runs the most specific trace that the arguments fit. Keyword arguments go last, in `kwargs()`. Lists and tuples are
   * arrays, dicts are objects and `None` is `null`. Name `Result` if it is not one tensor.
   */
  <Result = Tensor>(...args: unknown[]): Result;
  /** What each trace takes and gives, such as `(x: float32[?,2], training: false) => float32[?,1]`. */
  readonly traces: readonly string[];
  /** Does all that a call does, but run the graph. This is how a cluster takes a call. */
  prepareCall<Result = Tensor>(...args: unknown[]): PreparedCall<Result>;
}

/** A module, list or dict of a SavedModel. It can be called if it has `__call__`. */
export interface LoadedObject {
  <Result = Tensor>(...args: unknown[]): Result;
  readonly [name: string]: LoadedMember;
}

/** It may be any of these, so it has the members of all. */
export type LoadedMember = LoadedObject & LoadedFunction & Variable & readonly LoadedMember[];
