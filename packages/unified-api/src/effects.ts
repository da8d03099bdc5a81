// Ops that matter only for their side effect. A session prunes them from a hand-built graph, so dropping one is reported.
import type { Operation } from '@tensorweave/graph-core';
import { addShouldUseWarning } from '@tensorweave/should-use';
import { TensorweaveError } from '@tensorweave/tensor';
import { currentContext, handBuiltContext } from './context/current.js';
import { convertToTensor, op } from './execute.js';
import { equal } from './ops/elementwise-logic.js';
import { all } from './ops/reduction.js';
import type { TensorLike } from './values.js';
import { type Variable, variablesOf } from './variable.js';

/** Runs or traces an op, and in a hand-built graph gives it, guarded. */
function effect(
  type: string,
  given: readonly TensorLike[],
  createdBy: (...args: never[]) => unknown,
): Operation | undefined {
  const inputs = given.map((input) => convertToTensor(input));
  const handBuilt = handBuiltContext();
  if (handBuilt) return addShouldUseWarning(handBuilt.addNode(type, inputs), { createdBy });
  currentContext().execute(type, inputs);
  return undefined;
}

/**
 * Throws `INVALID_ARGUMENT`, showing `data`, unless every element of `condition` is true: at once, or whenever the
 * traced function runs. In a hand-built graph it gives the op, to be run as a target or a control dependency.
 */
export function assert(
  condition: TensorLike,
  data: string | readonly TensorLike[] = 'assertion failed',
): Operation | undefined {
  return effect('Assert', [all(condition), ...(typeof data === 'string' ? [data] : data)], assert);
}

/** Like `assert`, that `a` and `b` are equal in every element. */
export function assertEqual(
  a: TensorLike,
  b: TensorLike,
  message = 'the values must be equal, got',
): Operation | undefined {
  return effect('Assert', [all(equal(a, b)), message, a, b], assertEqual);
}

/** Marks where a value goes in printed text. No label is likely to hold it. */
const PLACEHOLDER = '\u0001';

/** Prints values to stderr: at once, or whenever the traced function runs, where `console.log` shows only symbols. */
export function print(...values: TensorLike[]): Operation | undefined {
  const isLabel = (value: TensorLike): value is string => typeof value === 'string';
  const template = values.map((value) => (isLabel(value) ? value : PLACEHOLDER)).join(' ');
  const text = op(
    'StringFormat',
    values.filter((value) => !isLabel(value)),
    { template, placeholder: PLACEHOLDER },
  );
  return effect('PrintV2', [text], print);
}

/** In a hand-built graph: one op that gives variables their initial values; by default, all that were made in it. */
export function variablesInitializer(variables?: readonly Variable[]): Operation {
  const context = handBuiltContext();
  if (!context) {
    throw new TensorweaveError(
      'FAILED_PRECONDITION',
      'variablesInitializer belongs inside withGraph; elsewhere a variable has its value as soon as it is made',
    );
  }
  const controlInputs = (variables ?? variablesOf(context.graph)).flatMap(
    ({ initializer }) => initializer ?? [],
  );
  const init = context.addNode('NoOp', [], { name: 'init', controlInputs });
  return addShouldUseWarning(init, { createdBy: variablesInitializer });
}
