// The calls of a Functional model's layers, as each version of Keras writes them.
import { invalidArgument, isDType, type TensorValue, tensor } from '@tensorweave/tensor';
import { quote } from '../errors.js';
import { flatten, isRecord, type Nest } from '../nest.js';

/** One output of one call of a layer. */
export class Reference {
  constructor(
    readonly layer: string,
    readonly call: number,
    readonly output: number,
  ) {}
}

/** JSON with references in it. */
export interface Arguments {
  readonly args: readonly unknown[];
  readonly kwargs: Readonly<Record<string, unknown>>;
}

export const referencesIn = (nest: unknown): Reference[] =>
  flatten(nest).filter((item) => item instanceof Reference);

/** What Keras 2 has in place of a layer's name, where a first argument is no tensor. */
const CONSTANT = '_CONSTANT_VALUE';

const isEntry = (json: unknown): json is [string, number, unknown, unknown?] =>
  Array.isArray(json) &&
  (json.length === 3 || json.length === 4) &&
  typeof json[0] === 'string' &&
  Number.isInteger(json[1]);

function referenceOf(json: unknown): Reference {
  if (isEntry(json) && Number.isInteger(json[2])) return new Reference(json[0], json[1], json[2] as number);
  throw invalidArgument(`${quote(json)} does not name a layer's output`);
}

/** Replaces the parts that `convert` has a value for. */
function replace(json: unknown, convert: (part: unknown) => unknown): unknown {
  const converted = convert(json);
  if (converted !== undefined) return converted;
  if (Array.isArray(json)) return json.map((item) => replace(item, convert));
  if (!isRecord(json)) return json;
  return Object.fromEntries(Object.entries(json).map(([key, item]) => [key, replace(item, convert)]));
}

function taggedValue(json: unknown): unknown {
  if (!isRecord(json)) return undefined;
  const { keras_history, value, dtype } = Object(json.config);
  if (json.class_name === '__keras_tensor__') return referenceOf(keras_history);
  if (json.class_name !== '__tensor__' && json.class_name !== '__numpy__') return undefined;
  return tensor(value as TensorValue, { dtype: isDType(dtype) ? dtype : undefined });
}

/** `input_layers` or `output_layers`: one triple, or a list or dict of them. */
export const parseEnds = (json: unknown): Nest<Reference> =>
  replace(json, (part) =>
    isRecord(part) || (Array.isArray(part) && !isEntry(part)) ? undefined : referenceOf(part),
  ) as Nest<Reference>;

export function parseCall(json: unknown, isLayer: (name: string) => boolean): Arguments {
  if (isRecord(json) && Array.isArray(json.args) && !isEntry(json.args)) {
    const { args, kwargs } = replace(json, taggedValue) as Arguments;
    return { args, kwargs: isRecord(kwargs) ? kwargs : {} };
  }
  const inKeyword = (part: unknown): unknown =>
    isEntry(part) && isLayer(part[0]) ? referenceOf(part) : taggedValue(part);
  // Each tensor of the first argument is `[layer, call, output, kwargs]`.
  let keywords: unknown;
  const first = replace(json, (part) => {
    if (!isEntry(part)) return undefined;
    keywords = part[3] ?? keywords;
    return part[0] === CONSTANT ? replace(part[2], taggedValue) : referenceOf(part);
  });
  // Keras puts a lone tensor in a list, except for an op.
  const isLone =
    Array.isArray(first) && !isEntry(json) && first.length === 1 && first[0] instanceof Reference;
  return {
    args: [isLone ? first[0] : first],
    kwargs: isRecord(keywords) ? (replace(keywords, inKeyword) as Arguments['kwargs']) : {},
  };
}
