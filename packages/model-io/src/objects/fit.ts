// Holds a call's arguments against those of one trace, and finds the tensors that they give it.
import { isGraphTensor } from '@tensorweave/graph-core';
import {
  describe,
  isTensor,
  isTensorweaveError,
  type Tensor,
  TensorSpec,
  type TensorValue,
  tensor,
} from '@tensorweave/tensor';
import {
  convertToTensor,
  executeOp,
  RaggedTensor,
  type TensorLike,
  Variable,
} from '@tensorweave/unified-api';
import { type RaggedValue, raggedParts } from '../model/signature.js';
import { isRecord } from './kwargs.js';
import { type Literal, type Pattern, withDType } from './patterns.js';
import { Asset } from './resources.js';

/** What a leaf of a pattern is given: its type, and how to get its tensors once the trace is chosen. */
export interface Binding {
  readonly specs: readonly TensorSpec[];
  tensors(): readonly Tensor[];
}

/** How far a value is from what a trace takes. The trace that needs the least conversion is preferred. */
const COST = { conversion: 1, otherDType: 2, unknownShape: 4 };

const isScalar = (value: unknown): boolean => ['boolean', 'number', 'bigint'].includes(typeof value);

function firstLeafOf(value: unknown): unknown {
  let leaf = value;
  // The bound ends the walk of an array that holds itself.
  for (let depth = 0; Array.isArray(leaf) && depth < 256; depth++) leaf = leaf[0];
  return leaf;
}

const isTyped = (value: unknown): value is Tensor | Variable =>
  isTensor(value) || isGraphTensor(value) || value instanceof Variable;

/** Plain data as tensors, for all the traces that one call tries. */
export class Conversions {
  readonly #done = new Map<unknown, Map<string, Tensor | undefined>>();

  /** Undefined if the dtype cannot hold the data. */
  of(value: unknown, { dtype }: TensorSpec): Tensor | undefined {
    const byDType = this.#done.get(value) ?? new Map<string, Tensor | undefined>();
    this.#done.set(value, byDType);
    if (byDType.has(dtype)) return byDType.get(dtype);
    const leaf = firstLeafOf(value);
    byDType.set(dtype, undefined);
    if (dtype === 'bool' && (typeof leaf === 'number' || typeof leaf === 'bigint')) return undefined;
    try {
      const converted = isTyped(leaf)
        ? convertToTensor(value as TensorLike)
        : tensor(value as TensorValue, { dtype });
      byDType.set(dtype, converted);
      return converted;
    } catch (error) {
      if (isTensorweaveError(error) && error.code === 'INVALID_ARGUMENT') return undefined;
      throw error;
    }
  }
}

function isNatural(data: unknown, { dtype }: TensorSpec): boolean {
  const leaf = firstLeafOf(data);
  if (ArrayBuffer.isView(leaf))
    return leaf.constructor.name.replace(/^Big|Array$/g, '').toLowerCase() === dtype;
  return typeof leaf === 'number' ? dtype === 'float32' : typeof leaf !== 'bigint' || dtype === 'int64';
}

export class Fit {
  readonly bindings = new Map<Pattern, Binding>();
  cost = 0;

  constructor(private readonly conversions: Conversions) {}

  /** Whether the value fits. */
  add(value: unknown, pattern: Pattern): boolean {
    if (pattern.kind === 'literal') return this.#isLiteral(value, pattern.value);
    if (pattern.kind === 'value') return value === pattern.value;
    if (pattern.kind === 'list' || pattern.kind === 'dict') {
      const { kind, keys, items } = pattern;
      if (kind === 'list' && Array.isArray(value))
        return value.length === items.length && items.every((item, i) => this.add(value[i], item));
      if (!keys || !isRecord(value) || Object.keys(value).length !== keys.length) return false;
      return keys.every((key, i) => Object.hasOwn(value, key) && this.add(value[key], items[i]));
    }
    const binding = this.#leaf(value, pattern);
    if (binding) this.bindings.set(pattern, binding);
    return binding !== undefined;
  }

  /** In Python, `True` equals 1. */
  #isLiteral(value: unknown, expected: Literal): boolean {
    if (value === expected || Object.is(value, expected)) return true;
    this.cost += COST.conversion;
    // biome-ignore lint/suspicious/noDoubleEquals: it compares booleans, numbers and bigints by value.
    return isScalar(value) && isScalar(expected) && value == expected;
  }

  #leaf(value: unknown, pattern: Pattern): Binding | undefined {
    if (pattern.kind === 'tensor') return this.#dense(value, pattern.spec);
    if (pattern.kind === 'variable') {
      const fits = value instanceof Variable && value.spec.isSubtypeOf(pattern.spec);
      return fits ? { specs: [value.spec], tensors: () => [value.handle] } : undefined;
    }
    if (pattern.kind === 'composite') {
      const fits = Array.isArray(value) && value.length === pattern.count && value.every(isTyped);
      return fits ? { specs: [], tensors: () => value.map((part) => convertToTensor(part)) } : undefined;
    }
    if (!('parts' in pattern) || typeof value !== 'object' || value === null) return undefined;
    const { indices, values, denseShape } = value as Record<string, unknown>;
    const isSparse = pattern.kind === 'sparse';
    const given = isSparse ? [indices, values, denseShape] : raggedParts(value as RaggedValue<unknown>);
    if (given.length !== pattern.parts.length) return undefined;
    const parts = pattern.parts.map((spec, i) =>
      this.#dense(
        !isSparse && i > 0 && isTyped(given[i]) ? withDType(convertToTensor(given[i]), spec.dtype) : given[i],
        spec,
      ),
    );
    if (!parts.every((part) => part !== undefined)) return undefined;
    // A sparse tensor's shape is the value of one of its parts.
    const [dims] = isSparse ? parts[2].tensors() : [];
    const whole = isTensor(dims)
      ? new TensorSpec(Array.from(dims.data('int64'), Number), pattern.spec.dtype)
      : pattern.spec;
    if (!whole.isSubtypeOf(pattern.spec)) return undefined;
    return {
      specs: [whole, ...parts.flatMap(({ specs }) => specs)],
      tensors: () => parts.flatMap((part) => part.tensors()),
    };
  }

  #dense(given: unknown, expected: TensorSpec): Binding | undefined {
    const data = given instanceof Asset ? given.path : given;
    const value = isTyped(data) ? data : this.conversions.of(data, expected);
    if (value !== data) this.cost += isNatural(data, expected) ? COST.conversion : COST.otherDType;
    if (value?.dtype !== expected.dtype || !value.shape.isCompatibleWith(expected.shape)) return undefined;
    const specs = [new TensorSpec(value.shape.merge(expected.shape), value.dtype)];
    if (value.shape.isSubtypeOf(expected.shape)) return { specs, tensors: () => [convertToTensor(value)] };
    // What a trace does not know yet is checked when it runs.
    this.cost += COST.unknownShape;
    return { specs, tensors: () => executeOp('EnsureShape', [value], { shape: expected.shape }) };
  }
}

const MOST_ITEMS_SHOWN = 6;

/** An argument, in the words of `describePattern`. */
export function describeGiven(value: unknown, depth = 4): string {
  if (isTyped(value) || value instanceof RaggedTensor) {
    const kind = value instanceof Variable ? 'variable ' : value instanceof RaggedTensor ? 'ragged ' : '';
    return `${kind}${new TensorSpec(value.shape, value.dtype)}`;
  }
  if (depth === 0 || !(Array.isArray(value) || isRecord(value))) return describe(value);
  const entries = Array.isArray(value)
    ? [...value.slice(0, MOST_ITEMS_SHOWN + 1).entries()]
    : Object.entries(value);
  const items = entries.map(([key, item], i) =>
    typeof key === 'string'
      ? `${key}: ${describeGiven(item, depth - 1)}`
      : i < MOST_ITEMS_SHOWN
        ? describeGiven(item, depth - 1)
        : '...',
  );
  return Array.isArray(value) ? `[${items.join(', ')}]` : `{ ${items.join(', ')} }`;
}
