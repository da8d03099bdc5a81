// The library entry of a function whose body was built as a graph.
import { type ArgDef, type OpDef, standardTypeOf } from '@tensorweave/op-defs';
import { baseDType, checkNotNull, errorAt, invalidArgument } from '@tensorweave/tensor';
import type { BareGraph } from './bare-graph.js';
import { copyFunction } from './edit/copy.js';
import {
  type FunctionLibrary,
  type GraphFunction,
  type LibraryEntry,
  registerBody,
  registeredEntryOf,
} from './function-library.js';
import type { GraphTensor } from './graph-tensor.js';
import { namesMentionedIn } from './mentioned-names.js';
import { checkName, UniqueNames } from './names.js';
import type { Operation } from './operation.js';

class BuiltFunction implements LibraryEntry {
  readonly #fn: GraphFunction;
  readonly #editsAtStart: number;
  #signature: OpDef | undefined;

  constructor(fn: GraphFunction) {
    checkFunction(fn);
    this.#fn = fn;
    this.#editsAtStart = fn.graph.edits;
    registerBody(fn, this);
  }

  get name(): string {
    return this.#fn.name;
  }

  get home(): FunctionLibrary {
    return this.#fn.graph.library;
  }

  get edits(): number {
    return this.#fn.graph.edits - this.#editsAtStart;
  }

  get signature(): OpDef {
    this.#signature ??= signatureOf(this.#fn);
    return this.#signature;
  }

  instantiate(): GraphFunction {
    return this.#fn;
  }

  copyFor(graph: BareGraph): LibraryEntry {
    return new BuiltFunction(copyFunction(this.#fn, graph));
  }

  mentionedNames(): Iterable<string> {
    return namesMentionedIn(this.#fn.graph);
  }
}

/** A function may also be a plain object, which gets its entry here. */
export function entryOf(fn: GraphFunction): LibraryEntry {
  return registeredEntryOf(fn) ?? new BuiltFunction(fn);
}

/**
 * Makes a function from a graph, for `graph.addFunction`.
 *
 * @example createFunction('negate', body, { inputs: [x], outputs: [y] })
 */
export function createFunction(
  name: string,
  graph: BareGraph,
  options: Partial<Omit<GraphFunction, 'name' | 'graph'>> = {},
): GraphFunction {
  const { inputs = [], outputs = [], controlOutputs = [] } = checkNotNull(options);
  const listOf = <Item>(items: readonly Item[], what: string): readonly Item[] => {
    if (typeof items?.[Symbol.iterator] === 'function') return Object.freeze([...items]);
    throw invalidArgument(`function "${name}": "${what}" must be an array, got ${String(items)}`);
  };
  return new BuiltFunction({
    name,
    graph,
    inputs: listOf(inputs, 'inputs'),
    outputs: listOf(outputs, 'outputs'),
    controlOutputs: listOf(controlOutputs, 'controlOutputs'),
  }).instantiate();
}

const canBeParameter = (op: Operation): boolean =>
  (standardTypeOf(op) ?? 'Placeholder') === 'Placeholder' && op.inputs.length === 0 && op.outputCount === 1;

function checkFunction(fn: GraphFunction): void {
  const { name, graph, inputs, outputs, controlOutputs } = fn ?? {};
  if (!graph?.library || ![inputs, outputs, controlOutputs].every(Array.isArray)) {
    throw invalidArgument('expected a function: { name, graph, inputs, outputs, controlOutputs }');
  }
  checkName(name, "a function's name");
  try {
    for (const op of controlOutputs) graph.ownOperation(op);
    for (const tensor of [...inputs, ...outputs]) graph.ownTensor(tensor);
    const stranger = inputs.find(({ op }) => !canBeParameter(op));
    if (stranger)
      throw invalidArgument(
        `an input must be the output of a Placeholder, or of an op of your own that has no inputs, got ${stranger.op}`,
      );
    if (new Set(inputs.map(({ op }) => op)).size < inputs.length)
      throw invalidArgument('an input is listed twice');
  } catch (cause) {
    throw errorAt(`function "${name}"`, cause);
  }
}

/** Arguments are named as TensorFlow requires: in lower case, and unlike any node of the body. */
function signatureOf({ name, graph, inputs, outputs }: GraphFunction): OpDef {
  const parameters = new Set(inputs.map(({ op }) => op.name));
  const names = new UniqueNames(
    (taken) => graph.findOperation(taken) !== undefined && !parameters.has(taken),
  );
  const toArg = ({ op, dtype }: GraphTensor): ArgDef => {
    const wanted = op.name
      .toLowerCase()
      .replace(/\W/g, '_')
      .replace(/^(?![a-z])/, 'arg');
    const base = baseDType(dtype);
    if (base === 'unknown') throw invalidArgument(`function "${name}": the dtype of "${op.name}" is unknown`);
    return { name: names.reserve(names.find(wanted)), dtype: base, isRef: false };
  };
  return {
    name,
    inputs: inputs.map(toArg),
    outputs: outputs.map(toArg),
    attrs: [],
    isStateful: graph.operations.some(({ def }) => def?.isStateful ?? true),
  };
}
