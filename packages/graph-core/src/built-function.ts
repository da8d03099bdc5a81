// The library entry of a function whose body was built as a graph.
import type { ArgDef, Attrs, FunctionRef, OpDef } from '@tensorweave/op-defs';
import type { FunctionDef, MessageInit } from '@tensorweave/protos';
import { baseDType, errorAt, invalidArgument } from '@tensorweave/tensor';
import { functionToProto } from './export/function.js';
import {
  type FunctionLibrary,
  type GraphFunction,
  type LibraryEntry,
  registerBody,
} from './function-library.js';
import type { Graph } from './graph.js';
import type { GraphTensor } from './graph-tensor.js';
import { checkName, UniqueNames } from './names.js';
import type { Operation } from './operation.js';
import { functionNamesIn, isFunctionRef } from './proto/attr.js';

export class BuiltFunction implements LibraryEntry {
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

  mentionedNames(): Iterable<string> {
    return namesMentionedIn(this.#fn.graph);
  }

  toProto(): MessageInit<FunctionDef> {
    return functionToProto(this.#fn, this.signature);
  }
}

/**
 * Makes a function from a graph, for `graph.addFunction`.
 *
 * @example createFunction('negate', body, { inputs: [x], outputs: [y] })
 */
export function createFunction(
  name: string,
  graph: Graph,
  { inputs = [], outputs = [], controlOutputs = [] }: Partial<Omit<GraphFunction, 'name' | 'graph'>> = {},
): GraphFunction {
  return new BuiltFunction({
    name,
    graph,
    inputs: [...inputs],
    outputs: [...outputs],
    controlOutputs: [...controlOutputs],
  }).instantiate();
}

function checkFunction(fn: GraphFunction): void {
  const { name, graph, inputs, outputs, controlOutputs } = fn ?? {};
  if (!graph?.library || ![inputs, outputs, controlOutputs].every(Array.isArray)) {
    throw invalidArgument('expected a function: { name, graph, inputs, outputs, controlOutputs }');
  }
  checkName(name, "a function's name");
  try {
    for (const op of controlOutputs) graph.ownOperation(op);
    for (const tensor of [...inputs, ...outputs]) graph.ownTensor(tensor);
    const stranger = inputs.find(({ op }) => op.type !== 'Placeholder');
    if (stranger) throw invalidArgument(`an input must be the output of a Placeholder, got ${stranger.op}`);
    if (new Set(inputs.map(({ op }) => op)).size < inputs.length)
      throw invalidArgument('an input is listed twice');
  } catch (cause) {
    throw errorAt(`function "${name}"`, cause);
  }
}

/** The functions that attrs name, including those in the attrs of such functions. */
function functionsIn(attrs: Attrs): FunctionRef[] {
  // A Const's value is decoded when it is read, and is no function.
  return Object.keys(attrs)
    .flatMap((name) => (name === 'value' && 'dtype' in attrs ? [] : attrs[name]))
    .filter(isFunctionRef)
    .flatMap((ref) => [ref, ...functionsIn(ref.attrs)]);
}

/** All that could be the name of a function that the op needs. An undeclared attr may name one too. */
export function* namesMentionedBy({ type, attrs, extras }: Operation): Iterable<string> {
  yield type;
  for (const ref of functionsIn(attrs)) yield ref.name;
  if (extras?.encoded) yield* functionNamesIn(extras.encoded.attr);
}

export function namesMentionedIn(graph: Graph): Set<string> {
  const names = new Set<string>();
  for (const op of graph.operations) for (const name of namesMentionedBy(op)) names.add(name);
  return names;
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
