// Functions as an object graph holds them: Python's view of their parameters, and a graph function for each trace.
import type { GraphFunction, GraphTensor } from '@tensorweave/graph-core';
import type { MessageInit, SavedObject } from '@tensorweave/protos';
import { invalidArgument } from '@tensorweave/tensor';
import {
  type ClosedFunction,
  type ConcreteFunction,
  executeOp,
  type TensorHandle,
  type TracedFunction,
  traced,
  traceGraphFunction,
} from '@tensorweave/unified-api';
import type { FunctionSource } from '../objects/function.js';
import { Kwargs } from '../objects/kwargs.js';
import { functionSpec, type Parameter, parametersIn, pythonNames } from './parameters.js';
import { type Structure, structureOf, tupleOf } from './structures.js';

export interface SavedTrace {
  /** It takes and gives its tensors in Python's order. */
  readonly fn: GraphFunction;
  readonly captures: readonly TensorHandle[];
  readonly inputs: Structure;
  readonly outputs: Structure;
}

export interface SavedFunction {
  readonly def: MessageInit<SavedObject>;
  readonly traces: readonly SavedTrace[];
}

export const parametersOf = ({ inputs, captures }: ClosedFunction): GraphTensor[] =>
  inputs.slice(0, inputs.length - captures.length);

/** A function that calls `fn`, and has its parameters and results in the order given. */
export function reordered(
  name: string,
  fn: ClosedFunction,
  inputs: readonly GraphTensor[],
  outputs: readonly GraphTensor[],
): ClosedFunction {
  return traceGraphFunction(name, inputs, (given) => {
    const args: TensorHandle[] = parametersOf(fn).map((parameter) => given[inputs.indexOf(parameter)]);
    const Tout = fn.outputs.map(({ dtype }) => dtype);
    const results = executeOp('StatefulPartitionedCall', [...args, ...fn.captures], { f: fn, Tout });
    return outputs.map((output) => results[fn.outputs.indexOf(output)]);
  });
}

export const argumentsStructure = (positional: readonly Structure[], keywords: Structure): Structure =>
  tupleOf([tupleOf(positional), keywords]);

const areSame = (a: readonly unknown[], b: readonly unknown[]): boolean =>
  a.length === b.length && a.every((item, i) => item === b[i]);

function split({ structuredInputs: args }: ConcreteFunction): [readonly unknown[], Kwargs['values']] {
  const last = args.at(-1);
  return last instanceof Kwargs ? [args.slice(0, -1), last.values] : [args, {}];
}

/** Python runs the first trace that fits. A more specific one knows more ranks or dims. */
function knownDimsOf({ graphFunction }: ConcreteFunction): number {
  const dims = parametersOf(graphFunction).flatMap(({ shape }) => (shape.dims ? [0, ...shape.dims] : []));
  return dims.filter((dim) => dim !== null).length;
}

/** `isShared` says that another saved function may have the same traces, under other parameters. */
function fromTraces(
  concretes: readonly ConcreteFunction[],
  parameters: readonly Parameter[],
  isShared: boolean,
): SavedFunction {
  const calls = concretes.map(split);
  const count = Math.max(
    parameters.findLastIndex(({ fallback }) => fallback !== undefined) + 1,
    ...calls.map(([positional]) => positional.length),
  );
  const slots = Array.from({ length: count }, (_, i) => parameters[i] ?? { name: undefined });
  const isRequired = ({ fallback }: Parameter, i: number): boolean =>
    fallback === undefined && calls.every(([positional]) => positional[i] !== undefined);
  const names = pythonNames(
    slots.map(({ name }) => name),
    calls.flatMap(([, keywords]) => Object.keys(keywords)),
  );
  const traces = concretes
    .toSorted((a, b) => knownDimsOf(b) - knownDimsOf(a))
    .map((concrete): SavedTrace => {
      const [positional, keywords] = split(concrete);
      const [taken, given]: GraphTensor[][] = [[], []];
      const inputs = argumentsStructure(
        slots.map(({ fallback }, i) =>
          structureOf(positional[i] === undefined ? fallback : positional[i], taken, names[i]),
        ),
        structureOf(keywords, taken),
      );
      const outputs = structureOf(concrete.structuredOutputs, given);
      const fn = concrete.graphFunction;
      if (taken.length !== parametersOf(fn).length)
        throw invalidArgument('a saved function cannot take one variable twice');
      const isReady = !isShared && areSame(taken, parametersOf(fn)) && areSame(given, fn.outputs);
      const ready = isReady ? fn : reordered(fn.name, fn, taken, given);
      return { fn: ready, captures: ready.captures, inputs, outputs };
    });
  const defaults = slots.slice(slots.findLastIndex(isRequired) + 1).map(({ fallback }) => fallback);
  const concreteFunctions = traces.map(({ fn }) => fn.name);
  return { def: { function: { concreteFunctions, functionSpec: functionSpec(names, defaults) } }, traces };
}

export function fromTraced(fn: TracedFunction): SavedFunction {
  const traces = fn.concreteFunctions;
  const needsNoExample = fn.inputSignature || (traces.length === 0 && fn.length === 0);
  if (!needsNoExample && traces.length === 0)
    throw invalidArgument(
      'the function has no trace; give it an inputSignature, or call getConcreteFunction(...specs) first',
    );
  return fromTraces(
    needsNoExample ? [fn.getConcreteFunction()] : traces,
    parametersIn(fn.implementation),
    false,
  );
}

/** Its parameters have the names of the tensors that they were traced with. */
export function fromConcrete(fn: ConcreteFunction): SavedFunction {
  const parameters = split(fn)[0].map((value) => ({ name: (value as GraphTensor | undefined)?.op?.name }));
  return fromTraces([fn], parameters, true);
}

/** It keeps all that the model's file says of it. */
export function fromLoaded({ id, runner, overloads }: FunctionSource): SavedFunction {
  const node = runner.state.objects.nodes[id];
  const traces = overloads()[0].traces.map((trace): SavedTrace => {
    const { canonicalizedInputSignature, outputSignature } = trace.saved;
    return {
      ...runner.lift(trace),
      inputs: canonicalizedInputSignature ?? {},
      outputs: outputSignature ?? {},
    };
  });
  const names = traces.map(({ fn }) => fn.name);
  const def = node.function
    ? { function: { ...node.function, concreteFunctions: names } }
    : { bareConcreteFunction: { ...node.bareConcreteFunction, concreteFunctionName: names[0] } };
  return { def, traces };
}

/** One of the functions that make, fill, save and restore a table. With a `spec`, it takes that one argument. */
export function resourceFunction(
  name: string,
  body: (value: never) => unknown,
  spec?: object,
): SavedFunction {
  return fromTraced(traced(body, { name, inputSignature: spec ? [spec] : [] }));
}
