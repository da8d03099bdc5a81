// Calls a signature: checks the inputs against it, and names the outputs.
import { type Graph, isGraphTensor } from '@tensorweave/graph-core';
import type { RunOptions } from '@tensorweave/runtime';
import {
  baseDType,
  type DType,
  errorAt,
  invalidArgument,
  isTensor,
  isVariable,
  type Tensor,
} from '@tensorweave/tensor';
import type { PreparedCall, RaggedTensor, TensorLike } from '@tensorweave/unified-api';
import { listNames } from '../errors.js';
import {
  describeValue,
  describeValues,
  requestOf,
  type SignatureSpec,
  type ValueSpec,
} from './signature-spec.js';
import type { Frontend } from './toolkit.js';

/** A sparse tensor as its three parts. */
export interface SparseValue<Part = Tensor> {
  readonly indices: Part;
  readonly values: Part;
  readonly denseShape: Part;
}

/** A ragged tensor as its two parts. A `RaggedTensor` is one. */
export interface RaggedValue<Part = Tensor> {
  readonly values: Part | RaggedValue<Part>;
  readonly rowSplits: Part;
}

/** A tensor, a variable or plain data. Any composite that is neither sparse nor ragged is the array of its parts. */
export type SignatureInput = TensorLike | SparseValue<TensorLike> | RaggedValue<TensorLike> | RaggedTensor;

type SignatureInputs = Readonly<Record<string, SignatureInput>> | TensorLike | RaggedTensor;

export interface Signature {
  /** Inputs go by name; the only input of a signature may also be passed alone. Name `Outputs` if some are not dense. */
  <Outputs = Record<string, Tensor>>(inputs?: SignatureInputs, options?: RunOptions): Outputs;
  readonly spec: SignatureSpec;
  /** Does all that a call does, but run the graph. This is how a cluster takes a call. */
  prepareCall(inputs?: SignatureInputs): PreparedCall<Record<string, Tensor>>;
}

/** A value for each feed, or undefined where the graph has a default. */
export type FeedList = readonly (Tensor | undefined)[];

/** Both give a value for each fetch. */
export interface Invoker {
  run(values: FeedList, options?: RunOptions): readonly Tensor[];
  prepareCall(values: FeedList): PreparedCall<Tensor[]>;
}

const signatures = new WeakSet<object>();

export function isSignature(value: unknown): value is Signature {
  return signatures.has(value as object);
}

function isNamed(inputs: unknown, frontend: Frontend): inputs is Readonly<Record<string, unknown>> {
  if (typeof inputs !== 'object' || inputs === null || Array.isArray(inputs) || ArrayBuffer.isView(inputs))
    return false;
  return !(isTensor(inputs) || isGraphTensor(inputs) || isVariable(inputs) || frontend.isRagged(inputs));
}

/** The flat values, and then the row splits, outermost first. */
export function raggedParts<Part>(ragged: RaggedValue<Part>): Part[] {
  const splits: Part[] = [];
  let level: unknown = ragged;
  for (; Object(level).rowSplits !== undefined; level = Object(level).values)
    splits.push(Object(level).rowSplits);
  return [level as Part, ...splits];
}

function partsOf(value: unknown, { kind, tensorNames }: ValueSpec): readonly unknown[] {
  const { indices, values, denseShape } = Object(value);
  const given = kind === 'ragged' ? raggedParts(value as RaggedValue<unknown>) : value;
  const parts = kind === 'sparse' ? [indices, values, denseShape] : given;
  if (Array.isArray(parts) && parts.length === tensorNames.length && !parts.includes(undefined)) return parts;
  if (kind === 'sparse') throw invalidArgument('expected a sparse tensor as { indices, values, denseShape }');
  if (kind === 'ragged')
    throw invalidArgument(`expected a RaggedTensor of ragged rank ${tensorNames.length - 1}`);
  throw invalidArgument(`expected an array of its ${tensorNames.length} component tensors`);
}

function fromParts(parts: readonly Tensor[], { kind }: ValueSpec, frontend: Frontend): unknown {
  if (kind === 'sparse') return { indices: parts[0], values: parts[1], denseShape: parts[2] };
  if (kind !== 'ragged') return parts;
  return parts.slice(1).reduceRight<unknown>((rows, splits) => frontend.createRagged(rows, splits), parts[0]);
}

function toTensor(value: unknown, dtype: DType | 'unknown', frontend: Frontend): Tensor {
  return frontend.toTensor(value as TensorLike, dtype === 'unknown' ? undefined : dtype);
}

function checkDense(given: unknown, spec: ValueSpec, frontend: Frontend): Tensor {
  const value = toTensor(given, spec.dtype, frontend);
  if ((value.dtype === spec.dtype || spec.dtype === 'unknown') && spec.shape.isCompatibleWith(value.shape))
    return value;
  throw invalidArgument(`expected ${describeValue(spec)}, got ${value.dtype}${value.shape}`);
}

/** An alias that is also a key is no alias. */
function keysByAlias(values: SignatureSpec['inputs']): Map<string, string> {
  const pairs = Object.entries(values).flatMap(([key, { aliases = [] }]) =>
    aliases.map((alias) => [alias, key] as const),
  );
  return new Map(pairs.filter(([alias]) => !(alias in values)));
}

function underKeys(
  given: Readonly<Record<string, unknown>>,
  keys: ReadonlyMap<string, string>,
): Readonly<Record<string, unknown>> {
  if (keys.size === 0) return given;
  const named: Record<string, unknown> = Object.create(null);
  for (const [name, value] of Object.entries(given)) {
    const key = keys.get(name) ?? name;
    if (key in named) throw invalidArgument(`input "${key}" is given under two of its names`);
    named[key] = value;
  }
  return named;
}

/** `prepare` is called once, at the first call. */
export function createSignature(
  spec: SignatureSpec,
  graph: Graph,
  frontend: Frontend,
  prepare: (request: ReturnType<typeof requestOf>) => Invoker,
): Signature {
  const request = requestOf(spec, graph);
  const slotted = (values: SignatureSpec['inputs'], names: readonly string[]) => {
    const slotOf = new Map(names.map((name, slot) => [name, slot]));
    return Object.entries(values).map(([key, value]) => ({
      key,
      value,
      slots: value.tensorNames.map((name) => slotOf.get(name) ?? -1),
    }));
  };
  const inputs = slotted(spec.inputs, request.feeds);
  const outputs = slotted(spec.outputs, request.fetches).filter(({ slots }) => !slots.includes(-1));
  // A copy of this has every output as its own property, so that assigning to `__proto__` only sets an output.
  const blankOutputs: Record<string, unknown> = Object.fromEntries(
    outputs.map(({ key }) => [key, undefined]),
  );
  const [inputKeys, outputKeys] = [keysByAlias(spec.inputs), keysByAlias(spec.outputs)];
  let invoker: Invoker | undefined;

  function feedsFrom(given: unknown): (Tensor | undefined)[] {
    if (!isNamed(given, frontend) && inputs.length !== 1)
      throw invalidArgument('the inputs must be an object, by name');
    const named = isNamed(given, frontend) ? underKeys(given, inputKeys) : { [inputs[0].key]: given };
    const unknown = Object.keys(named).filter((key) => !(key in spec.inputs));
    if (unknown.length > 0) throw invalidArgument(`there is no input ${listNames(unknown)}`);
    const feeds = new Array<Tensor | undefined>(request.feeds.length).fill(undefined);
    for (const { key, value, slots } of inputs) {
      const input = (Object.hasOwn(named, key) ? named[key] : undefined) ?? value.defaultValue;
      if (input === undefined && value.isOptional) continue;
      if (input === undefined) throw invalidArgument(`input "${key}" is missing`);
      try {
        if (value.kind === 'dense') feeds[slots[0]] = checkDense(input, value, frontend);
        else {
          for (const [i, part] of partsOf(input, value).entries()) {
            feeds[slots[i]] = toTensor(
              part,
              baseDType(graph.getTensor(value.tensorNames[i]).dtype),
              frontend,
            );
          }
        }
      } catch (cause) {
        throw errorAt(`input "${key}"`, cause);
      }
    }
    return feeds;
  }

  function checkedFeeds(given: unknown = {}): FeedList {
    try {
      return feedsFrom(given);
    } catch (cause) {
      throw errorAt(`signature "${spec.name}"`, cause, {
        details: `. It takes ${describeValues(spec.inputs)}`,
      });
    }
  }

  function pack<Outputs>(results: readonly Tensor[]): Outputs {
    const named = { ...blankOutputs };
    for (const { key, value, slots } of outputs) {
      named[key] =
        value.kind === 'dense'
          ? results[slots[0]]
          : fromParts(
              slots.map((slot) => results[slot]),
              value,
              frontend,
            );
    }
    // Not enumerable, so that each output is listed once.
    for (const [alias, key] of outputKeys) Object.defineProperty(named, alias, { value: named[key] });
    return named as Outputs;
  }

  function call<Outputs>(given?: unknown, options?: RunOptions): Outputs {
    const feeds = checkedFeeds(given);
    invoker ??= prepare(request);
    return pack(invoker.run(feeds, options));
  }

  function prepareCall(given?: unknown): PreparedCall<Record<string, Tensor>> {
    const feeds = checkedFeeds(given);
    invoker ??= prepare(request);
    return { ...invoker.prepareCall(feeds), pack };
  }

  signatures.add(call);
  return Object.assign(call, { spec, prepareCall });
}
