// The arguments of a traced function: fitting them to a signature, and the placeholders that stand for them.

import { isGraphTensor } from '@tensorweave/graph-core';
import { unwrap } from '@tensorweave/should-use';
import { type DType, errorAt, invalidArgument, TensorSpec } from '@tensorweave/tensor';
import {
  fromObject,
  PlaceholderContext,
  ResourceType,
  TRACE_TYPE,
  type TraceType,
} from '@tensorweave/trace-type';
import { withUserLine } from '../call-site.js';
import type { GraphContext } from '../context/graph-context.js';
import { DatasetIterator } from '../dataset-iterator.js';
import { convertToTensor } from '../execute.js';
import { flatten } from '../structure.js';
import { describe, isTensorHandle, type TensorHandle, type TensorLike } from '../values.js';
import { Variable } from '../variable.js';
import { withTypedArraysAsTensors } from './typed-arrays.js';

/** Converts what stands where `expected` has a spec or a placeholder, and leaves the rest as it is. */
function converted(value: unknown, expected: unknown): unknown {
  if (expected instanceof TensorSpec || isGraphTensor(expected)) {
    const isConvertible = value !== undefined && !(value instanceof TensorSpec);
    return isConvertible ? convertToTensor(value as TensorLike, expected.dtype as DType) : value;
  }
  if (typeof value !== 'object' || value === null || typeof expected !== 'object' || expected === null)
    return value;
  if (Array.isArray(value)) {
    const items = value.map((item, i) => converted(item, Reflect.get(expected, i)));
    return Object.isFrozen(expected) ? Object.freeze(items) : items;
  }
  if (Object.getPrototypeOf(value) !== Object.prototype) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, converted(item, Reflect.get(expected, key))]),
  );
}

/** A copy of a signature that later changes do not reach, and whose arrays, if frozen, would accept only frozen ones. */
export function copyOfSignature(signature: readonly unknown[]): unknown[] {
  if (!Array.isArray(signature)) {
    throw invalidArgument(
      `inputSignature must be an array with a spec for each argument, got ${describe(signature)}`,
    );
  }
  const { leaves, structure } = flatten(signature, (value) => (isTyped(value) ? value : undefined));
  return structure.pack(leaves) as unknown[];
}

/** Arguments as a signature wants them, with plain data and variables turned into tensors. Throws if they do not fit. */
export function fitToSignature(
  name: string,
  args: readonly unknown[],
  signature: readonly unknown[],
  type: TraceType,
): readonly unknown[] {
  let fitted: readonly unknown[];
  try {
    fitted = withTypedArraysAsTensors(converted(args, signature) as unknown[]);
  } catch (cause) {
    throw withUserLine(errorAt(`the arguments of "${name}" do not fit its signature ${type}`, cause));
  }
  const actual = fromObject(fitted);
  if (actual.isSubtypeOf(type)) return fitted;
  throw withUserLine(
    invalidArgument(`the arguments of "${name}" must fit its signature ${type}, got ${actual}`),
  );
}

/** The tensor that is fed in for a leaf of a call. */
export function handleOfLeaf(given: unknown): TensorHandle {
  const leaf = unwrap(given);
  if (isTensorHandle(leaf)) return leaf;
  if (leaf instanceof Variable || leaf instanceof DatasetIterator) return leaf.handle;
  const hint = leaf instanceof TensorSpec ? '; a spec can be given only to getConcreteFunction' : '';
  throw withUserLine(invalidArgument(`a traced function cannot be called with ${describe(leaf)}${hint}`));
}

const isTyped = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && TRACE_TYPE in value;

/** The names of a function's parameters as its source spells them, up to the first that is not a plain name. */
function parameterNames(fn: (...args: never[]) => unknown): string[] {
  const source = Function.prototype.toString.call(fn);
  const list = /^([\w$]+)\s*=>/.exec(source)?.[1] ?? /\(([^()]*)/.exec(source)?.[1] ?? '';
  return list
    .split(/[[{'"`/.]/)[0]
    .split(',')
    .map((parameter) => /^\s*([\w$]*)/.exec(parameter)?.[1] ?? '');
}

/**
 * A name for each leaf, which a saved signature shows as that of an input: the key under which it was passed, or
 * else its parameter's name.
 */
export function namesOfLeaves(
  fn: (...args: never[]) => unknown,
  args: readonly unknown[],
  leaves: readonly unknown[],
): (string | undefined)[] {
  const parameters = parameterNames(fn);
  const found = flatten(args, (value) => (isTyped(value) ? value : undefined));
  const names = new Map<unknown, string[]>();
  for (const [i, [position, ...steps]] of found.paths.entries()) {
    const key = steps.findLastIndex((step) => typeof step === 'string');
    const parts = key < 0 ? [parameters[position as number] || `arg${position}`, ...steps] : steps.slice(key);
    names.set(found.leaves[i], [...(names.get(found.leaves[i]) ?? []), parts.join('_')]);
  }
  return leaves.map((leaf) => (leaf instanceof TensorSpec && leaf.name) || names.get(leaf)?.shift());
}

/** Adds a parameter for each leaf of a call, in order, and gives what stands for the leaf in the body. */
export class ParameterList extends PlaceholderContext {
  /** Whether the body asked which variable it was passed. */
  usesVariableIdentity = false;
  #count = 0;

  constructor(
    private readonly context: GraphContext,
    private leaves: readonly unknown[],
    private readonly names: readonly (string | undefined)[],
  ) {
    super();
  }

  /** Lets go of the arguments, which the trace must not keep alive. */
  close(): void {
    this.leaves = [];
  }

  override placeholder(type: TraceType): unknown {
    const { context } = this;
    const index = this.#count++;
    const leaf = this.leaves[index];
    const name = this.names[index]?.replace(/[^\w.]/g, '_') || undefined;
    const isResource = type instanceof ResourceType;
    if (!isResource && !(type instanceof TensorSpec)) {
      throw invalidArgument(`a traced function cannot take ${describe(leaf)}, of type ${type}`);
    }
    const parameter = isResource
      ? context.addParameter('resource', [], { name })
      : context.addParameter(type.dtype, type.shape, { name });
    if (isTensorHandle(leaf) || isResource) context.knownValues.set(parameter, handleOfLeaf(leaf));
    if (!isResource) return parameter;
    if (leaf instanceof DatasetIterator) return new DatasetIterator(parameter, type.spec.placeholderValue());
    return Variable.standIn(
      parameter,
      leaf as Variable,
      type.spec as TensorSpec,
      this.#argumentAt.bind(this, index),
    );
  }

  #argumentAt(index: number): Variable | undefined {
    this.usesVariableIdentity = true;
    return this.leaves[index] as Variable | undefined;
  }
}
