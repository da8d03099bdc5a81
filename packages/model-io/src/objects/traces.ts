// What the object graph says of a saved function: its parameters, and what each of its traces takes and gives.
import type { FunctionSpec, SavedConcreteFunction, SavedObject, SavedObjectGraph } from '@tensorweave/protos';
import { int64ToNumber } from '@tensorweave/protos';
import { dataLoss } from '../errors.js';
import {
  type Arguments,
  bind,
  describeArguments,
  type Parameters,
  parametersOf,
  tracedArguments,
} from './parameters.js';
import { describePattern, leavesOf, type Pattern, patternOf, tensorCountOf } from './patterns.js';

export interface Trace {
  /** That of its function in the model's library. */
  readonly name: string;
  readonly saved: SavedConcreteFunction;
  /** With each parameter in its canonical place. */
  readonly args: Arguments<Pattern>;
  /** The tensors and composites of `args`, in the order of the function's inputs. */
  readonly leaves: readonly Pattern[];
  readonly result: Pattern;
}

/** One way to call a function. */
export interface Overload {
  readonly parameters: Parameters;
  readonly traces: readonly Trace[];
}

export const isFunction = (node: SavedObject | undefined): boolean =>
  Boolean(node?.function ?? node?.bareConcreteFunction);

export const traceNamesOf = (node: SavedObject): readonly string[] =>
  node.function?.concreteFunctions ?? [node.bareConcreteFunction?.concreteFunctionName ?? ''];

function traceOf({ concreteFunctions }: SavedObjectGraph, name: string): Trace {
  if (!Object.hasOwn(concreteFunctions, name))
    throw dataLoss(`the model's object graph lacks the trace "${name}"`);
  const saved = concreteFunctions[name];
  const signature = patternOf(saved.canonicalizedInputSignature);
  return {
    name,
    saved,
    args: tracedArguments(signature),
    leaves: leavesOf(signature),
    result: patternOf(saved.outputSignature),
  };
}

function overloadOf(parameters: Parameters, traces: readonly Trace[]): Overload {
  // Early versions leave defaults out of a trace, or keep by keyword what has a position.
  const lenient = { ...parameters, takesMore: true, takesAnyKeyword: true };
  const canonical = (trace: Trace): Trace => {
    try {
      return { ...trace, args: bind(lenient, trace.args, (pattern) => pattern) };
    } catch {
      return trace;
    }
  };
  return { parameters, traces: traces.map(canonical) };
}

/** A concrete function's arguments that are not tensors were fixed when it was traced, and may be left out. */
function structuredOverload(spec: FunctionSpec | null | undefined, trace: Trace): Overload {
  const parameters = parametersOf(spec);
  const { positional, keywords } = trace.args;
  const named = [
    ...positional.map((pattern, i) => [parameters.positional[i], pattern] as const),
    ...keywords,
  ];
  const fixed = named.filter(([, pattern]) => tensorCountOf(pattern) === 0);
  return overloadOf({ ...parameters, defaults: new Map([...parameters.defaults, ...fixed]) }, [trace]);
}

/** A concrete function also takes its tensors one by one. */
function flatOverload(names: readonly string[], positionalCount: number, trace: Trace): Overload[] {
  const leaves = trace.leaves.flatMap((leaf): Pattern[] =>
    'parts' in leaf ? leaf.parts.map((spec) => ({ kind: 'tensor', spec })) : [leaf],
  );
  if (leaves.length !== names.length) return [];
  const parameters = {
    positional: names.slice(0, positionalCount),
    keywordOnly: names.slice(positionalCount),
    defaults: new Map<string, Pattern>(),
    takesMore: false,
    takesAnyKeyword: false,
  };
  const args = { positional: [], keywords: new Map(names.map((name, i) => [name, leaves[i]])) };
  return [overloadOf(parameters, [{ ...trace, args, leaves }])];
}

/** There is at least one, and the first is the one to show. */
export function overloadsOf(objects: SavedObjectGraph, node: SavedObject): Overload[] {
  const traces = traceNamesOf(node).map((name) => traceOf(objects, name));
  if (!node.bareConcreteFunction) return [overloadOf(parametersOf(node.function?.functionSpec), traces)];
  const { functionSpec, argumentKeywords, allowedPositionalArguments } = node.bareConcreteFunction;
  return [
    structuredOverload(functionSpec, traces[0]),
    ...flatOverload(argumentKeywords, int64ToNumber(allowedPositionalArguments), traces[0]),
  ];
}

/** Each once, though Keras saves many twice. */
export function describeTraces({ parameters, traces }: Overload): string[] {
  return [...new Set(traces.map((trace) => describeTrace(trace, parameters)))];
}

export function describeTrace({ args, result }: Trace, { positional }: Parameters): string {
  return `${describeArguments(args, positional)} => ${describePattern(result)}`;
}
