// One trace of a function: a graph for one type of arguments.

import { type Graph, type GraphFunction, type GraphTensor, isGraphTensor } from '@tensorweave/graph-core';
import { invalidArgument, type Tensor } from '@tensorweave/tensor';
import { makeCacheKey, type TraceType } from '@tensorweave/trace-type';
import type { ClosedFunction } from '../context/graph-functions.js';
import { within } from '../context/scope.js';
import { flatten, type Structure, tensorLeaf } from '../structure.js';
import { callSynchronous } from '../synchronous.js';
import { describe, type Symbolic, type TensorHandle } from '../values.js';
import { Variable } from '../variable.js';
import { fitToSignature, handleOfLeaf, ParameterList } from './arguments.js';
import { beginFunction, callFunction, traceIn } from './call.js';

/** Any function. */
export type AnyFunction = (...args: never[]) => unknown;

/** A call that has been traced and not run, for something else to run, such as a cluster. */
export interface PreparedCall<Result = unknown> {
  readonly graphFunction: GraphFunction;
  /** A tensor for each input of the function, captures included. */
  readonly inputs: readonly TensorHandle[];
  /** The call's result, from a tensor for each output of the function. */
  pack(outputs: readonly Tensor[]): Result;
}

/** It is called like the function that it came from, with arguments that fit those it was traced for. */
export interface ConcreteFunction<F extends AnyFunction = AnyFunction> {
  (...args: Parameters<F>): ReturnType<F>;
  readonly name: string;
  readonly graph: Graph;
  /** A placeholder for each tensor or variable in the arguments, and then one for each of `captures`. */
  readonly inputs: readonly GraphTensor[];
  /** The tensors in the result, with object keys in sorted order. */
  readonly outputs: readonly GraphTensor[];
  /** The handles of the variables that it closes over, and any tensors of the traces around it. */
  readonly captures: readonly TensorHandle[];
  /** The same as a function of a graph's library, for `graph.addFunction` and `callFunction`. */
  readonly graphFunction: ClosedFunction;
  /** The arguments as the body saw them, with `inputs` in place of tensors. */
  readonly structuredInputs: readonly unknown[];
  /** The result, with `outputs` in place of tensors. */
  readonly structuredOutputs: Symbolic<ReturnType<F>>;
  /** Does all that a call does, but run the graph. */
  prepareCall(...args: Parameters<F>): PreparedCall<ReturnType<F>>;
}

const concreteFunctions = new WeakSet<object>();

export function isConcreteFunction(value: unknown): value is ConcreteFunction {
  return concreteFunctions.has(value as object);
}

/** A call that is to be traced. */
export interface TraceRequest {
  readonly name: string;
  readonly fn: AnyFunction;
  readonly receiver: unknown;
  /** The type of the arguments to trace for. */
  readonly type: TraceType;
  /** The tensors, specs and resources in the arguments, and a name for each. */
  readonly leaves: readonly unknown[];
  readonly names: readonly (string | undefined)[];
}

export class Trace {
  readonly fn: ClosedFunction;
  readonly hasCreatedVariables: boolean;
  readonly usesVariableIdentity: boolean;
  readonly #name: string;
  readonly #type: TraceType;
  readonly #placeholders: readonly unknown[];
  readonly #result: Structure;
  readonly #assumptions: readonly (readonly [variable: Pick<Variable, 'trainable'>, trainable: boolean])[];
  /** The variables that it was passed, if it serves no others. */
  readonly #variables: readonly WeakRef<object>[];
  #concrete: ConcreteFunction | undefined;

  constructor({ name, fn, receiver, type, leaves, names }: TraceRequest) {
    const context = beginFunction(name);
    const parameters = new ParameterList(context, leaves, names);
    let placeholders: unknown[] = [];
    // The trace serves calls in any device scope, each of which places the call op.
    const result = within({ device: '' }, () =>
      traceIn(context, () => {
        placeholders = type.placeholderValue(parameters) as unknown[];
        const returned = callSynchronous('function()', () => Reflect.apply(fn, receiver, placeholders));
        const { leaves: outputs, structure } = flatten(returned, tensorLeaf, (key) =>
          resultKey(key, context.graph),
        );
        for (const value of structure.fixed) checkHoldsNoTensor(value, context.graph);
        return { graphFunction: context.finalize(outputs), structure };
      }),
    );
    parameters.close();
    this.usesVariableIdentity = parameters.usesVariableIdentity;
    this.fn = result.graphFunction;
    this.hasCreatedVariables = context.hasCreatedVariables;
    this.#name = name;
    this.#type = type;
    this.#placeholders = placeholders;
    this.#result = result.structure;
    this.#assumptions = [...context.assumptions];
    this.#variables = this.usesVariableIdentity ? identitiesOf(leaves).map((one) => new WeakRef(one)) : [];
  }

  /** False once a variable that it closes over has been frozen or unfrozen, if it depended on that. */
  get isCurrent(): boolean {
    for (const [variable, trainable] of this.#assumptions) if (variable.trainable !== trainable) return false;
    return true;
  }

  /** Runs or traces a call, given a tensor for each leaf of its arguments. */
  call(handles: readonly TensorHandle[]): unknown {
    return this.#result.pack(callFunction(this.fn, handles));
  }

  prepareCall(handles: readonly TensorHandle[]): PreparedCall {
    const { fn } = this;
    return {
      graphFunction: fn,
      inputs: handles.concat(fn.captures),
      pack: (outputs) => this.#result.pack(outputs),
    };
  }

  get concrete(): ConcreteFunction {
    this.#concrete ??= this.#makeConcrete();
    return this.#concrete;
  }

  #makeConcrete(): ConcreteFunction {
    const { fn } = this;
    const handlesOf = (args: unknown[]): TensorHandle[] => {
      const { leaves } = makeCacheKey(fitToSignature(this.#name, args, this.#placeholders, this.#type));
      if (
        this.#variables.length > 0 &&
        identitiesOf(leaves).some((one, i) => one !== this.#variables[i].deref())
      ) {
        throw invalidArgument(
          `this trace of "${this.#name}" depends on which variables it was passed, as an optimizer's slots do, and cannot take others`,
        );
      }
      return leaves.map(handleOfLeaf);
    };
    const call = (...args: unknown[]): unknown => this.call(handlesOf(args));
    const concrete = Object.assign(Object.defineProperty(call, 'name', { value: fn.name }), {
      graph: fn.graph,
      inputs: [...fn.inputs],
      outputs: [...fn.outputs],
      captures: [...fn.captures],
      graphFunction: fn,
      structuredInputs: this.#placeholders,
      structuredOutputs: this.#result.pack(fn.outputs),
      prepareCall: (...args: unknown[]) => this.prepareCall(handlesOf(args)),
    });
    concreteFunctions.add(concrete);
    return concrete;
  }
}

/** What tells apart the variables among the leaves of a call. */
export function identitiesOf(leaves: readonly unknown[]): object[] {
  return leaves.flatMap((leaf) => (leaf instanceof Variable ? leaf.original.identity : []));
}

/** A key of a returned Map is the same on every call, so it must mean something outside the trace. */
function resultKey(key: unknown, graph: Graph): unknown {
  if (key instanceof Variable) return key.original;
  if (!isGraphTensor(key) || key.graph !== graph) return key;
  throw invalidArgument(
    'a traced function returned a Map with one of its tensors as a key; return pairs instead',
  );
}

/** An instance of a class is returned as it is, so a traced tensor in it would never get its value. */
function checkHoldsNoTensor(value: unknown, graph: Graph): void {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return;
  const fields = value instanceof Set ? [...value] : Object.values(value);
  if (!fields.some((field) => isGraphTensor(field) && field.graph === graph)) return;
  throw invalidArgument(
    `a traced function returned ${describe(value)}, in which its tensors would escape. ` +
      'Return a plain object, or list the fields in a static [TRACE_FIELDS] of the class',
  );
}
