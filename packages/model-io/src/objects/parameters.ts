// Binds a call's positional, keyword and default arguments to a Python function's parameters.
import type { FunctionSpec } from '@tensorweave/protos';
import { invalidArgument } from '@tensorweave/tensor';
import { listNames } from '../errors.js';
import { describePattern, fill, type Pattern, patternOf, sortedKeys } from './patterns.js';

/** Arguments in their canonical form: by position where a parameter has one, and otherwise by sorted keyword. */
export interface Arguments<Value> {
  readonly positional: readonly Value[];
  readonly keywords: ReadonlyMap<string, Value>;
}

export interface Parameters {
  readonly positional: readonly string[];
  readonly keywordOnly: readonly string[];
  readonly defaults: ReadonlyMap<string, Pattern>;
  /** Whether it has `*args`, and `**kwargs`. */
  readonly takesMore: boolean;
  readonly takesAnyKeyword: boolean;
}

const itemsOf = (pattern: Pattern | undefined): readonly Pattern[] =>
  pattern && 'items' in pattern ? pattern.items : [];

function entriesOf(pattern: Pattern | undefined): Map<string, Pattern> {
  return new Map(pattern && 'items' in pattern ? pattern.keys?.map((key, i) => [key, pattern.items[i]]) : []);
}

/** From Python's `FullArgSpec`, without `self`. With no spec, any arguments are taken as they come. */
export function parametersOf(spec: FunctionSpec | null | undefined): Parameters {
  const fields = entriesOf(patternOf(spec?.fullargspec));
  const nameOf = (item: Pattern | undefined): string =>
    item?.kind === 'literal' ? String(item.value ?? '') : '';
  const names = itemsOf(fields.get('args')).map(nameOf);
  const defaults = itemsOf(fields.get('defaults'));
  return {
    positional: names.slice(spec?.isMethod || names[0] === 'self' ? 1 : 0),
    keywordOnly: itemsOf(fields.get('kwonlyargs')).map(nameOf),
    defaults: new Map([
      ...defaults.map((value, i) => [names[names.length - defaults.length + i], value] as const),
      ...entriesOf(fields.get('kwonlydefaults')),
    ]),
    takesMore: !spec || nameOf(fields.get('varargs')) !== '',
    takesAnyKeyword: !spec || nameOf(fields.get('varkw')) !== '',
  };
}

/** A trace's `(args, kwargs)`. */
export function tracedArguments(signature: Pattern): Arguments<Pattern> {
  const [positional, keywords] = itemsOf(signature);
  return { positional: itemsOf(positional), keywords: entriesOf(keywords) };
}

/** An argument that is `undefined` counts as left out. `fromDefault` gives the value of one that has a default. */
export function bind<Value>(
  { positional: names, keywordOnly, defaults, takesMore, takesAnyKeyword }: Parameters,
  given: Arguments<Value | undefined>,
  fromDefault: (pattern: Pattern) => Value,
): Arguments<Value> {
  const count = given.positional.findLastIndex((value) => value !== undefined) + 1;
  if (count > names.length && !takesMore)
    throw invalidArgument(`it takes at most ${names.length} arguments by position, got ${count}`);
  const named: Record<string, Value> = Object.create(null);
  for (const [name, value] of given.keywords) {
    if (value === undefined) continue;
    if (!takesAnyKeyword && !names.includes(name) && !keywordOnly.includes(name))
      throw invalidArgument(`it has no parameter "${name}"; it has ${listNames([...names, ...keywordOnly])}`);
    if (given.positional[names.indexOf(name)] !== undefined)
      throw invalidArgument(`argument "${name}" is given both by position and by keyword`);
    named[name] = value;
  }
  const take = (name: string): Value => {
    const fallback = defaults.get(name);
    if (name in named) return named[name];
    if (fallback) return fromDefault(fallback);
    throw invalidArgument(`argument "${name}" is missing`);
  };
  const positional = names.map((name, i) =>
    given.positional[i] === undefined ? take(name) : given.positional[i],
  );
  for (const name of names) delete named[name];
  for (const name of keywordOnly) named[name] = take(name);
  return {
    positional: [...positional, ...given.positional.slice(names.length, count)] as Value[],
    keywords: new Map(sortedKeys(named).map((name) => [name, named[name]])),
  };
}

export const defaultValueOf = (pattern: Pattern): unknown => fill(pattern, () => undefined);

/** Such as `(x: float32[?,2], training: true)`. */
export function describeArguments<Value = Pattern>(
  { positional, keywords }: Arguments<Value>,
  names: readonly string[],
  describe = describePattern as (value: Value) => string,
): string {
  const labelled = [...positional.map((value, i) => [names[i], value] as const), ...keywords];
  return `(${labelled.map(([name, value]) => (name ? `${name}: ` : '') + describe(value)).join(', ')})`;
}
