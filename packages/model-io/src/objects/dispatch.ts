// Chooses the trace for a call.
import { errorAt, invalidArgument, type Tensor, type TensorSpec } from '@tensorweave/tensor';
import { type CacheKey, FunctionCache, makeCacheKey } from '@tensorweave/trace-type';
import { Conversions, describeGiven, Fit } from './fit.js';
import { isRecord, Kwargs } from './kwargs.js';
import { type Arguments, bind, defaultValueOf, describeArguments } from './parameters.js';
import { fill, type Pattern } from './patterns.js';
import { describeTraces, type Overload, type Trace } from './traces.js';

export interface Dispatched {
  readonly trace: Trace;
  /** One for each input of its function, up to the bound ones. */
  readonly inputs: readonly Tensor[];
}

const declaredSpecs = (leaf: Pattern): readonly TensorSpec[] =>
  'parts' in leaf ? [leaf.spec, ...leaf.parts] : 'spec' in leaf ? [leaf.spec] : [];

/** The trace type of a trace's arguments, with the specs that `specsOf` gives for their leaves. */
function keyOf({ args }: Trace, specsOf: (leaf: Pattern) => readonly TensorSpec[] | undefined): CacheKey {
  const typed = (pattern: Pattern): unknown => fill(pattern, (leaf) => [leaf.kind, specsOf(leaf)]);
  const keywords = [...args.keywords].map(([name, pattern]) => [name, typed(pattern)]);
  return makeCacheKey([args.positional.map(typed), keywords]).key;
}

function fitTo(
  { args }: Trace,
  { positional, keywords }: Arguments<unknown>,
  conversions: Conversions,
): Fit | undefined {
  const fit = new Fit(conversions);
  const fits =
    positional.length === args.positional.length &&
    keywords.size === args.keywords.size &&
    args.positional.every((pattern, i) => fit.add(positional[i], pattern)) &&
    [...args.keywords].every(([name, pattern]) => fit.add(keywords.get(name), pattern));
  return fits ? fit : undefined;
}

function splitKeywords(args: readonly unknown[]): Arguments<unknown> {
  const last = args.at(-1);
  const positional = last instanceof Kwargs ? args.slice(0, -1) : args;
  if (positional.some((value) => value instanceof Kwargs))
    throw invalidArgument('kwargs() must be the last argument');
  return { positional, keywords: new Map(last instanceof Kwargs ? Object.entries(last.values) : []) };
}

class TraceTable {
  readonly #byType = new FunctionCache<Trace>({ maxSize: Infinity });

  constructor(readonly overload: Overload) {
    // Of two traces of one type, the first stays.
    for (const trace of overload.traces.toReversed()) this.#byType.add(keyOf(trace, declaredSpecs), trace);
  }

  /** Plain data has no type until a trace says which tensors it stands for. The most specific trace for that type is taken. */
  find(given: Arguments<unknown>): Dispatched {
    const { parameters, traces } = this.overload;
    const args = bind(parameters, given, defaultValueOf);
    const conversions = new Conversions();
    let nearest: { trace: Trace; fit: Fit } | undefined;
    for (const trace of traces) {
      const fit = fitTo(trace, args, conversions);
      if (fit && fit.cost < (nearest?.fit.cost ?? Infinity)) nearest = { trace, fit };
      if (fit?.cost === 0) break;
    }
    if (!nearest)
      throw invalidArgument(`no trace fits ${describeArguments(args, parameters.positional, describeGiven)}`);
    const { bindings } = nearest.fit;
    const trace =
      (traces.length > 1 && this.#byType.lookup(keyOf(nearest.trace, (leaf) => bindings.get(leaf)?.specs))) ||
      nearest.trace;
    const fit = trace === nearest.trace ? nearest.fit : fitTo(trace, args, conversions);
    return { trace, inputs: trace.leaves.flatMap((leaf) => fit?.bindings.get(leaf)?.tensors() ?? []) };
  }
}

export class Dispatcher {
  readonly #tables: readonly TraceTable[];

  /** `path` names the function in errors. */
  constructor(
    private readonly path: string,
    overloads: readonly Overload[],
  ) {
    this.#tables = overloads.map((overload) => new TraceTable(overload));
  }

  dispatch(args: readonly unknown[]): Dispatched {
    const [{ overload }] = this.#tables;
    if (overload.traces.length === 0) {
      throw invalidArgument(
        `function "${this.path}" was saved with no trace; in Python, call it or give it an input_signature before saving`,
      );
    }
    // A signature takes only keywords, and here too it takes them as an object.
    const isByName =
      args.length === 1 &&
      isRecord(args[0]) &&
      overload.traces.every((trace) => trace.args.positional.length === 0);
    const failures: unknown[] = [];
    for (const table of this.#tables) {
      try {
        return table.find(splitKeywords(isByName ? [new Kwargs(args[0] as Kwargs['values'])] : args));
      } catch (error) {
        failures.push(error);
      }
    }
    const details = `. Its traces are:${describeTraces(overload)
      .map((line) => `\n  ${line}`)
      .join('')}`;
    throw errorAt(`function "${this.path}"`, failures[0], { details });
  }
}
