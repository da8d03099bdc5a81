// A saved function as something to call: at once on the model's own kernels, or as an op that a tape or a trace sees.
import type { GraphFunction } from '@tensorweave/graph-core';
import { FunctionRunner, type RunOptions } from '@tensorweave/runtime';
import type { Tensor } from '@tensorweave/tensor';
import { callFunction, type PreparedCall } from '@tensorweave/unified-api';
import { dataLoss } from '../errors.js';
import { lazy } from '../formats/lazy.js';
import { type Instance, isObserved } from '../model/instance.js';
import type { ObjectState } from '../tensorflow/object-state.js';
import { Dispatcher } from './dispatch.js';
import { pack, tensorCountOf } from './patterns.js';
import { describeTraces, type Overload, overloadsOf, type Trace } from './traces.js';
import type { LoadedFunction } from './types.js';

/** A trace's function, and what it takes after the arguments. */
export interface Closure {
  readonly fn: GraphFunction;
  readonly captures: readonly Tensor[];
}

export interface PlannedFunction {
  readonly runner: FunctionRunner;
  readonly captures: readonly Tensor[];
}

/** Runs the traces of one model. */
export class TraceRunner {
  constructor(
    private readonly instance: Instance,
    readonly state: ObjectState,
  ) {}

  run(trace: Trace, inputs: readonly Tensor[], options?: RunOptions): Tensor[] {
    if (isObserved()) {
      const { fn, captures } = this.lift(trace);
      return callFunction(fn, [...inputs, ...captures]);
    }
    const { session, runtimeOptions, runners } = this.instance;
    this.instance.checkAlive();
    let planned = runners.get(trace.name);
    if (!planned) {
      const { fn, captures } = this.#close(trace, session.graph.getFunction(trace.name), []);
      planned = { runner: new FunctionRunner(fn, runtimeOptions), captures };
      runners.set(trace.name, planned);
    }
    return planned.runner.run([...inputs, ...planned.captures], options);
  }

  /** The trace in a form that any graph can call. */
  lift(trace: Trace): Closure {
    this.instance.checkAlive();
    const { fn, captures } = this.instance.liftedCalls().lifter.liftFunction(trace.name);
    return this.#close(trace, fn, captures);
  }

  /** What stands for a variable, table, asset or constant as an input of a function. */
  tensorOf(id: number): Tensor {
    const { instance, state } = this;
    instance.checkAlive();
    const op = state.opOf(id);
    if (op) instance.checkReady({ targets: [op] });
    const variable = state.variableOf(id);
    return variable ? instance.variables.variableOf(variable).handle : state.tensorOf(id);
  }

  #close(
    { name, saved, leaves, result }: Trace,
    fn: GraphFunction | undefined,
    more: readonly number[],
  ): Closure {
    const ids = [...saved.boundInputs, ...more];
    const count = leaves.reduce((sum, leaf) => sum + tensorCountOf(leaf), ids.length);
    if (fn?.inputs.length === count && fn.outputs.length >= tensorCountOf(result))
      return { fn, captures: ids.map((id) => this.tensorOf(id)) };
    throw dataLoss(`the model has no function "${name}" that takes and gives what its object graph says`);
  }
}

/** What is behind a loaded function, to save it. */
export interface FunctionSource {
  readonly id: number;
  readonly runner: TraceRunner;
  readonly overloads: () => readonly Overload[];
}

const sources = new WeakMap<object, FunctionSource>();

export const sourceOf = (value: unknown): FunctionSource | undefined => sources.get(value as object);

/** Nothing of it is read until it is used: a Keras model has thousands. */
export function createFunction(runner: TraceRunner, id: number, path: string): LoadedFunction {
  const { objects } = runner.state;
  const overloads = lazy(() => overloadsOf(objects, objects.nodes[id]));
  const dispatcher = lazy(() => new Dispatcher(path, overloads()));
  const call = (...args: unknown[]): unknown => {
    const { trace, inputs } = dispatcher().dispatch(args);
    return pack(trace.result, runner.run(trace, inputs));
  };
  function prepareCall(...args: unknown[]): PreparedCall {
    const { trace, inputs } = dispatcher().dispatch(args);
    const { fn, captures } = runner.lift(trace);
    return {
      graphFunction: fn,
      inputs: [...inputs, ...captures],
      pack: (outputs) => pack(trace.result, outputs),
    };
  }
  sources.set(call, { id, runner, overloads });
  return Object.defineProperties(call, {
    name: { value: path },
    traces: { get: () => describeTraces(overloads()[0]) },
    prepareCall: { value: prepareCall },
  }) as LoadedFunction;
}
