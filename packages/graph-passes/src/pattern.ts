// Patterns: trees of ops, matched from a tensor towards its inputs, with named captures.
import type { GraphTensor, Operation } from '@tensorweave/graph-core';
import { standardTypeOf } from '@tensorweave/op-defs';
import { invalidArgument, type Tensor } from '@tensorweave/tensor';

/** What has matched so far. Alternatives each extend it, so backtracking undoes nothing. */
export interface Match {
  readonly captures: Readonly<Record<string, unknown>>;
  /** The ops that the pattern looked into, the root first. */
  readonly ops: readonly Operation[];
  /** Whether a pattern may look into this op. */
  readonly isOpen: (op: Operation) => boolean;
}

/** Describes a tensor. `Captures` is what a match tells of it, by name. */
export interface Pattern<Captures extends object = object> {
  /** @internal Each way in which it matches. The root of a match has no particular output. */
  match(op: Operation, tensor: GraphTensor | undefined, match: Match): Iterable<Match>;
  /** Never set: it carries the type. */
  readonly captures?: Captures;
}

export interface OpPatternOptions<Name extends string = never> {
  /** Captures the op. */
  readonly as?: Name;
  readonly where?: (op: Operation) => boolean;
  /** Which of the op's outputs the enclosing pattern reads. Default: 0. */
  readonly output?: number;
}

type CapturesOf<P> = P extends Pattern<infer Captures> ? Captures : never;
type AllOf<Ps> = Ps extends readonly [infer First, ...infer Rest] ? CapturesOf<First> & AllOf<Rest> : object;
type KeysOf<Union> = Union extends object ? keyof Union : never;
/** A name that one alternative lacks is undefined in it. */
type OneOf<Each, All = Each> = Each extends object
  ? Each & Partial<Record<Exclude<KeysOf<All>, keyof Each>, undefined>>
  : never;

const COMMUTATIVE = /^(Add|AddV2|Mul|Maximum|Minimum|SquaredDifference|Equal|NotEqual|LogicalAnd|LogicalOr)$/;

/** Adding strings joins them. */
const commutes = (op: Operation): boolean =>
  COMMUTATIVE.test(standardTypeOf(op) ?? '') && op.inputs.length === 2 && op.inputs[0].dtype !== 'string';

/** A name that is captured twice must be the same thing both times. */
function bind(match: Match, name: string | undefined, value: unknown): Match[] {
  if (name === undefined) return [match];
  if (Object.hasOwn(match.captures, name)) return match.captures[name] === value ? [match] : [];
  return [{ ...match, captures: { ...match.captures, [name]: value } }];
}

const entering = (match: Match, op: Operation): Match => ({ ...match, ops: [...match.ops, op] });

function* matchAll(
  patterns: readonly Pattern[],
  tensors: readonly GraphTensor[],
  match: Match,
): Iterable<Match> {
  if (patterns.length === 0) return yield match;
  for (const next of patterns[0].match(tensors[0].op, tensors[0], match))
    yield* matchAll(patterns.slice(1), tensors.slice(1), next);
}

export function checkPatterns(patterns: readonly Pattern[]): void {
  if (
    !Array.isArray(patterns) ||
    !patterns.every((item) => typeof item?.match === 'function' && typeof item === 'object')
  )
    throw invalidArgument(`expected patterns, such as pattern.any('x'), got ${String(patterns)}`);
}

/** Any tensor, captured as itself. */
function any<const Name extends string = never>(
  name?: Name,
  where?: (tensor: GraphTensor) => boolean,
): Pattern<Record<Name, GraphTensor>> {
  return {
    match: (_, tensor, match) => (tensor && (where?.(tensor) ?? true) ? bind(match, name, tensor) : []),
  };
}

/** The output of a Const, captured as its value. */
function constant<const Name extends string = never>(
  name?: Name,
  where?: (value: Tensor) => boolean,
): Pattern<Record<Name, Tensor>> {
  return {
    match(source, tensor, match) {
      if (standardTypeOf(source) !== 'Const' || (tensor && !match.isOpen(source))) return [];
      const value = source.attrs.value as Tensor;
      return (where?.(value) ?? true) ? bind(entering(match, source), name, value) : [];
    },
  };
}

/**
 * An op of one of these types, or with `null` of any, whose inputs match; `null` takes any inputs. The operands of
 * `AddV2`, `Mul` and other commutative ops are tried in both orders.
 */
function op<const Inputs extends readonly Pattern[] = [], const Name extends string = never>(
  types: string | readonly string[] | null,
  inputs: Inputs | null = null,
  { as, where, output = 0 }: OpPatternOptions<Name> = {},
): Pattern<AllOf<Inputs> & Record<NoInfer<Name>, Operation>> {
  if (inputs) checkPatterns(inputs);
  const wanted = types === null ? undefined : new Set([types].flat());
  function* matchInputs(source: Operation, match: Match): Iterable<Match> {
    for (const bound of bind(entering(match, source), as, source)) {
      yield* matchAll(inputs ?? [], source.inputs, bound);
      if (inputs && commutes(source)) yield* matchAll(inputs, source.inputs.toReversed(), bound);
    }
  }
  return {
    match(source, tensor, match) {
      if (wanted?.has(source.type) === false || (inputs && inputs.length !== source.inputs.length)) return [];
      if (tensor && (tensor.index !== output || !match.isOpen(source))) return [];
      return (where?.(source) ?? true) ? matchInputs(source, match) : [];
    },
  };
}

/** Any of these, tried in order. */
function oneOf<const Options extends readonly Pattern[]>(
  ...options: Options
): Pattern<OneOf<CapturesOf<Options[number]>>> {
  checkPatterns(options);
  return {
    *match(source, tensor, match) {
      for (const option of options) yield* option.match(source, tensor, match);
    },
  };
}

/**
 * The parts that patterns are made of.
 *
 * @example pattern.op('Mul', [pattern.any('x'), pattern.constant('factor')])
 */
export const pattern: {
  readonly any: typeof any;
  readonly constant: typeof constant;
  readonly op: typeof op;
  readonly oneOf: typeof oneOf;
} = { any, constant, op, oneOf };
