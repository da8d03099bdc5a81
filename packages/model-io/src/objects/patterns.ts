// The structure of a saved function's arguments or results: Python's values, with a spec in place of each tensor.
import { decodeTensor, shapeFromProto } from '@tensorweave/graph-core';
import { int64ToBigInt, type StructuredValue, TypeSpecProto } from '@tensorweave/protos';
import { type DType, type Tensor, TensorShape, TensorSpec } from '@tensorweave/tensor';
import { executeOp, RaggedTensor } from '@tensorweave/unified-api';
import { storedDType } from '../formats/messages.js';

export type Literal = null | boolean | number | bigint | string;

export type Pattern =
  | { readonly kind: 'literal'; readonly value: Literal }
  | { readonly kind: 'value'; readonly value: Tensor }
  | { readonly kind: 'tensor' | 'variable'; readonly spec: TensorSpec }
  /** A list or tuple. A named tuple has `keys`. */
  | { readonly kind: 'list'; readonly items: readonly Pattern[]; readonly keys?: readonly string[] }
  /** Its keys are sorted, which is the order of its tensors. */
  | { readonly kind: 'dict'; readonly items: readonly Pattern[]; readonly keys: readonly string[] }
  | { readonly kind: 'sparse' | 'ragged'; readonly spec: TensorSpec; readonly parts: readonly TensorSpec[] }
  /** Any other composite, which is the array of its `count` tensors. */
  | { readonly kind: 'composite'; readonly name: string; readonly count: number };

export const literal = (value: Literal): Pattern => ({ kind: 'literal', value });

/** As Python sorts: by code point. */
export function sortedKeys(record: object): string[] {
  const padded = (key: string): string => key.replace(/[\ud800-\udfff]/g, '\uffff$&');
  return Object.keys(record).sort((a, b) => (padded(a) < padded(b) ? -1 : 1));
}

/** The most axes that a tensor of TensorFlow can have. */
const MAX_RANK = 254;

function compositeOf({
  typeSpecClass,
  typeSpecClassName,
  typeState,
  numFlatComponents,
}: TypeSpecProto): Pattern {
  const { SPARSE_TENSOR_SPEC, RAGGED_TENSOR_SPEC, VARIABLE_SPEC } = TypeSpecProto.TypeSpecClass;
  if (![SPARSE_TENSOR_SPEC, RAGGED_TENSOR_SPEC, VARIABLE_SPEC].includes(typeSpecClass))
    return { kind: 'composite', name: typeSpecClassName.replace(/Spec$/, ''), count: numFlatComponents };
  const [shape, dtype, ranks, splitsDType] = typeState?.tupleValue?.values ?? [];
  const spec = new TensorSpec(
    shapeFromProto(shape?.tensorShapeValue),
    storedDType(dtype?.tensorDtypeValue ?? 0),
  );
  const { dims, rank } = spec.shape;
  if (typeSpecClass === VARIABLE_SPEC) return { kind: 'variable', spec };
  if (typeSpecClass === SPARSE_TENSOR_SPEC) {
    const parts = [
      new TensorSpec([null, rank], 'int64'),
      new TensorSpec([null], spec.dtype),
      new TensorSpec([rank], 'int64'),
    ];
    return { kind: 'sparse', spec, parts };
  }
  const raggedRank = Math.min(Number(int64ToBigInt(ranks?.int64Value ?? 0)), MAX_RANK);
  if (raggedRank <= 0) return { kind: 'tensor', spec };
  const rows = spec.shape.dim(0);
  const splits = Array.from(
    { length: raggedRank },
    (_, level) =>
      new TensorSpec(
        [level === 0 && rows !== null ? rows + 1 : null],
        storedDType(splitsDType?.tensorDtypeValue ?? 0),
      ),
  );
  const values = new TensorSpec(dims && [null, ...dims.slice(raggedRank + 1)], spec.dtype);
  return { kind: 'ragged', spec, parts: [values, ...splits] };
}

/** A dtype becomes its name, and a shape the array of its dims. */
export function patternOf(value: StructuredValue | null | undefined): Pattern {
  const { listValue, tupleValue, dictValue, namedTupleValue, typeSpecValue, tensorShapeValue } = value ?? {};
  const spec = value?.tensorSpecValue ?? value?.boundedTensorSpecValue;
  const items = (listValue ?? tupleValue)?.values;
  const constant = value?.tensorValue ?? value?.numpyValue;
  if (spec) {
    const shape = spec.shape ? shapeFromProto(spec.shape) : TensorShape.UNKNOWN;
    return { kind: 'tensor', spec: new TensorSpec(shape, storedDType(spec.dtype), spec.name || undefined) };
  }
  if (items) return { kind: 'list', items: items.map(patternOf) };
  if (dictValue) {
    const keys = sortedKeys(dictValue.fields);
    return { kind: 'dict', keys, items: keys.map((key) => patternOf(dictValue.fields[key])) };
  }
  if (namedTupleValue) {
    const pairs = namedTupleValue.values;
    return {
      kind: 'list',
      keys: pairs.map(({ key }) => key),
      items: pairs.map((pair) => patternOf(pair.value)),
    };
  }
  if (typeSpecValue) return compositeOf(typeSpecValue);
  if (constant) return { kind: 'value', value: decodeTensor(constant) };
  if (tensorShapeValue) {
    const { dims } = shapeFromProto(tensorShapeValue);
    return dims ? { kind: 'list', items: dims.map(literal) } : literal(null);
  }
  if (value?.kind === 'tensorDtypeValue') return literal(storedDType(value.tensorDtypeValue ?? 0));
  if (value?.kind === 'int64Value') return literal(narrowed(int64ToBigInt(value.int64Value ?? 0)));
  return literal(value?.float64Value ?? value?.stringValue ?? value?.boolValue ?? null);
}

/** An integer is a number if one holds it exactly. */
const narrowed = (value: bigint): number | bigint =>
  Number.isSafeInteger(Number(value)) ? Number(value) : value;

/** Gives an object a property, whatever its name. */
export function define(object: object, key: string, value: unknown, enumerable = true): void {
  // An array's length cannot be replaced.
  if (Array.isArray(object) && key === 'length') return;
  Object.defineProperty(object, key, { value, enumerable, writable: true, configurable: true });
}

/** The value that a pattern stands for. `leafOf` gives each tensor and composite, in order. */
export function fill(pattern: Pattern, leafOf: (leaf: Pattern) => unknown): unknown {
  if (pattern.kind === 'literal' || pattern.kind === 'value') return pattern.value;
  if (pattern.kind !== 'list' && pattern.kind !== 'dict') return leafOf(pattern);
  const items = pattern.items.map((item) => fill(item, leafOf));
  const container = pattern.kind === 'list' ? items : {};
  for (const [i, key] of pattern.keys?.entries() ?? []) define(container, key, items[i], container !== items);
  return container;
}

/** Its tensors and composites, in order. */
export function leavesOf(pattern: Pattern): Pattern[] {
  return 'items' in pattern ? pattern.items.flatMap(leavesOf) : 'value' in pattern ? [] : [pattern];
}

export function tensorCountOf(pattern: Pattern): number {
  if ('items' in pattern) return pattern.items.reduce((sum, item) => sum + tensorCountOf(item), 0);
  if ('parts' in pattern) return pattern.parts.length;
  return 'count' in pattern ? pattern.count : Number('spec' in pattern);
}

export const withDType = (value: Tensor, dtype: DType): Tensor =>
  value.dtype === dtype ? value : executeOp('Cast', [value], { DstT: dtype })[0];

/** A call's result, from the outputs of its trace. */
export function pack(pattern: Pattern, outputs: readonly Tensor[]): unknown {
  let next = 0;
  return fill(pattern, (leaf) => {
    const parts = outputs.slice(next, next + tensorCountOf(leaf));
    next += parts.length;
    if (leaf.kind === 'composite') return parts;
    if (leaf.kind === 'sparse') return { indices: parts[0], values: parts[1], denseShape: parts[2] };
    return parts
      .slice(1)
      .reduceRight<Tensor | RaggedTensor>(
        (rows, splits) => new RaggedTensor(rows, withDType(splits, 'int64')),
        parts[0],
      );
  });
}

/** Such as `{ ids: ragged int32[?,?], mode: "sum" }`. */
export function describePattern(pattern: Pattern): string {
  if (pattern.kind === 'literal')
    return typeof pattern.value === 'string' ? JSON.stringify(pattern.value) : String(pattern.value);
  if (pattern.kind === 'value') return `constant ${pattern.value.dtype}${pattern.value.shape}`;
  if (pattern.kind === 'composite') return `${pattern.name || 'composite'} of ${pattern.count} tensors`;
  if ('spec' in pattern) return `${pattern.kind === 'tensor' ? '' : `${pattern.kind} `}${pattern.spec}`;
  const { items, keys } = pattern;
  const text = items.map((item, i) => (keys ? `${keys[i]}: ` : '') + describePattern(item)).join(', ');
  return pattern.kind === 'list' ? `[${text}]` : text ? `{ ${text} }` : '{}';
}
