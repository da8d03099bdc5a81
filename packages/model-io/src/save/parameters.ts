// A JavaScript function's parameters as Python's, read from its source.
import type { FunctionSpec, MessageInit } from '@tensorweave/protos';
import { type Structure, structureOf, tupleOf } from './structures.js';

export interface Parameter {
  readonly name: string | undefined;
  /** Null if the default is not a literal, and undefined if there is none. */
  readonly fallback?: unknown;
}

const TOKEN = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\/\*[\s\S]*?\*\/|\/\/.*|[^"'()[\]{},/]+|./g;
const RESERVED =
  /^(self|and|as|assert|async|def|del|elif|except|from|global|is|lambda|nonlocal|not|or|pass|raise|None|True|False)$/;

/** The text of each parameter. */
function parameterTexts(source: string): string[] {
  const bare = /^([\w$]+)\s*=>/.exec(source)?.[1];
  if (bare) return [bare];
  const texts = [''];
  let depth = 0;
  for (const [token] of source.slice(source.indexOf('(') + 1).matchAll(TOKEN)) {
    depth += Number(/^[([{]$/.test(token)) - Number(/^[)\]}]$/.test(token));
    if (depth < 0) break;
    if (token === ',' && depth === 0) texts.push('');
    else if (!/^\/[/*]/.test(token)) texts[texts.length - 1] += token;
  }
  return texts.map((text) => text.trim());
}

function literalOf(text: string): unknown {
  // Minifiers write booleans so.
  if (/^![01]$/.test(text)) return text === '!0';
  if (/^(true|false)$/.test(text)) return text === 'true';
  if (/^-?\.?\d/.test(text) && !Number.isNaN(Number(text))) return Number(text);
  return /^(["'])([^\\"']*)\1$/.exec(text)?.[2] ?? null;
}

export function parametersIn(fn: (...args: never[]) => unknown): Parameter[] {
  return parameterTexts(Function.prototype.toString.call(fn)).map((text) => {
    const [, name, initializer] = /^([\w$]+)\s*(?:=\s*([\s\S]*))?$/.exec(text) ?? [];
    return { name, fallback: initializer === undefined ? undefined : literalOf(initializer) };
  });
}

/** Distinct identifiers of Python, as near as can be to the names that are wanted. */
export function pythonNames(
  wanted: readonly (string | undefined)[],
  taken: readonly string[] = [],
): string[] {
  const names = new Set(taken);
  return wanted.map((given, i) => {
    let name = given?.replace(/\W/g, '_').replace(/^\d/, '_$&') || `arg${i}`;
    while (RESERVED.test(name) || names.has(name)) name += '_';
    names.add(name);
    return name;
  });
}

/** `defaults` are those of the last parameters. Keywords that are not among `names` go to `**kwargs`. */
export function functionSpec(
  names: readonly string[],
  defaults: readonly unknown[] = [],
): MessageInit<FunctionSpec> {
  const none = structureOf(null, []);
  const fields: Record<string, Structure> = {
    args: structureOf(names, []),
    varargs: none,
    varkw: structureOf(pythonNames(['kwargs'], names)[0], []),
    defaults: defaults.length > 0 ? tupleOf(defaults.map((value) => structureOf(value, []))) : none,
    kwonlyargs: structureOf([], []),
    kwonlydefaults: none,
    annotations: structureOf({}, []),
  };
  const values = Object.entries(fields).map(([key, value]) => ({ key, value }));
  return { fullargspec: { namedTupleValue: { name: 'FullArgSpec', values } }, inputSignature: none };
}
