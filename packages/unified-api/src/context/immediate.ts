// The context that runs each op at once.
import { createFunction, Graph, type GraphFunction } from '@tensorweave/graph-core';
import {
  type Attrs,
  type AttrsLike,
  type FunctionRef,
  type OpDef,
  standardOps,
  traitsOf,
} from '@tensorweave/op-defs';
import {
  type Configuration,
  currentConfiguration,
  EagerExecutor,
  type EagerOptions,
  FunctionRunner,
} from '@tensorweave/runtime';
import { checkNotNull, invalidArgument, isTensor, Tensor, TensorweaveError } from '@tensorweave/tensor';
import { withUserLine } from '../call-site.js';
import { describe, type TensorHandle } from '../values.js';
import { ExecutionContext } from './context.js';
import {
  callOpOf,
  foreignTensorError,
  isGraphFunction,
  mapFunctionAttrs,
  takesFunctions,
  withCaptures,
} from './graph-functions.js';
import { record, substituteFor } from './recording.js';
import { scope } from './scope.js';

/** What is built for one backend. */
interface Engines {
  readonly configuration: Configuration;
  readonly executor: EagerExecutor;
  readonly runners: WeakMap<GraphFunction, FunctionRunner>;
}

const noFunction = (): undefined => undefined;
const renewed = ({ dtype, dims, values }: Tensor): Tensor => new Tensor(dtype, dims, values);

function checkValues(inputs: readonly TensorHandle[]): asserts inputs is readonly Tensor[] {
  for (let i = 0; i < inputs.length; i++) if (!isTensor(inputs[i])) throw foreignTensorError(inputs[i]);
}

/** Runs ops at once, and holds functions by name. Where its options are silent it follows `configure`. */
export class ImmediateContext extends ExecutionContext {
  readonly isTracing = false;
  readonly #options: EagerOptions;
  readonly #functions = new Map<string, GraphFunction>();
  #engines: Engines | undefined;

  constructor(options: EagerOptions = {}) {
    super();
    this.#options = { ...checkNotNull(options) };
    // A wrong option is reported here, and not by the first op.
    if (Object.keys(options).length > 0) this.#currentEngines();
  }

  execute(type: string, inputs: readonly TensorHandle[], attrs?: AttrsLike): readonly Tensor[] {
    try {
      checkValues(inputs);
      if (this.#functions.size > 0 && this.#functions.has(type)) return this.callFunction(type, inputs);
      if (attrs !== undefined) {
        const def = this.#ops.get(type);
        if (takesFunctions(def)) return this.#executeFunctional(def, inputs, attrs);
      }
      const prepared = this.#currentEngines().executor.prepare(type, inputs, attrs);
      const outputs = prepared.run(inputs);
      if (scope.recorders.length > 0) return recorded(type, prepared.attrs, inputs, outputs, noFunction);
      // A tape that starts later must be able to tell the result of stopGradient(x) from x.
      return outputs.length > 0 && outputs[0] === inputs[0] ? outputs.map(renewed) : outputs;
    } catch (error) {
      throw withUserLine(error);
    }
  }

  constant(value: Tensor): Tensor {
    return value;
  }

  /** Makes a function callable by its name, which no op or other function may have. */
  registerFunction(fn: GraphFunction): void {
    if (!isGraphFunction(fn)) throw invalidArgument(`expected a graph function, got ${describe(fn)}`);
    if (this.#functions.has(fn.name) || this.#ops.has(fn.name)) {
      throw new TensorweaveError('ALREADY_EXISTS', `there is already a function or op named "${fn.name}"`);
    }
    this.#functions.set(fn.name, fn);
  }

  hasFunction(name: string): boolean {
    return this.#functions.has(name);
  }

  /** The names of the registered functions. */
  get functionNames(): string[] {
    return [...this.#functions.keys()];
  }

  /** Calls a registered function. What it captured is passed along with `args`. */
  callFunction(name: string, args: readonly TensorHandle[]): readonly Tensor[] {
    const fn = this.#registered(name);
    const { type, attrs } = callOpOf(fn);
    return this.execute(type, withCaptures(fn, args), attrs);
  }

  /** Throws `NOT_FOUND` if no function has this name. */
  removeFunction(name: string): void {
    this.#functions.delete(this.#registered(name).name);
  }

  /** @internal Runs a function on all of its inputs, unseen by recorders. It is planned once per input shapes. */
  run(fn: GraphFunction, inputs: readonly TensorHandle[]): Tensor[] {
    checkValues(inputs);
    const { runners } = this.#currentEngines();
    let runner = runners.get(fn);
    if (!runner) {
      runner = new FunctionRunner(fn, this.#options);
      runners.set(fn, runner);
    }
    return runner.run(inputs);
  }

  get #ops(): NonNullable<EagerOptions['ops']> {
    return this.#options.ops ?? standardOps;
  }

  #currentEngines(): Engines {
    const configuration = currentConfiguration();
    if (this.#engines?.configuration === configuration) return this.#engines;
    this.#engines = { configuration, executor: new EagerExecutor(this.#options), runners: new WeakMap() };
    return this.#engines;
  }

  #registered(name: string): GraphFunction {
    const fn = this.#functions.get(name);
    if (fn) return fn;
    throw new TensorweaveError('NOT_FOUND', `there is no registered function "${name}"`);
  }

  #executeFunctional(def: OpDef, inputs: readonly Tensor[], given: AttrsLike): readonly Tensor[] {
    const functions = new Map<string, GraphFunction>();
    const attrs = mapFunctionAttrs(def, given, (value): FunctionRef => {
      const fn = isGraphFunction(value) ? value : this.#registered(value.name);
      functions.set(fn.name, fn);
      return { name: fn.name, attrs: {} };
    });
    const [callee] = functions.values();
    const fn =
      callee && traitsOf(def.name).functional === 'call'
        ? callee
        : this.#wrap(def, inputs, attrs, functions.values());
    if (scope.recorders.length === 0) return this.run(fn, inputs);
    // Recorders see a conditional or a loop as a call of the function around it.
    const { type } = callOpOf(fn);
    const substituted = substituteFor({ type, inputs, functions: { f: fn } });
    if (substituted) return substituted;
    const outputs = this.run(fn, inputs);
    const [Tin, Tout] = [inputs, outputs].map((tensors) => tensors.map(({ dtype }) => dtype));
    return recorded(type, { f: { name: fn.name, attrs: {} }, Tin, Tout }, inputs, outputs, () => fn);
  }

  /** A function of one op, since only a planned function can run a conditional or a loop. */
  #wrap(
    def: OpDef,
    values: readonly Tensor[],
    attrs: AttrsLike,
    functions: Iterable<GraphFunction>,
  ): GraphFunction {
    const graph = new Graph({ ops: this.#ops });
    for (const fn of functions) graph.addFunction(fn);
    const inputs = values.map(
      ({ dtype }) => graph.createOp('Placeholder', [], { attrs: { dtype } }).outputs[0],
    );
    const op = graph.createOp(def.name, inputs, { attrs });
    return createFunction(`eager_${def.name}`, graph, { inputs, outputs: op.outputs, controlOutputs: [op] });
  }
}

/** A kernel may give a tensor that exists already, such as a variable's value, so recorders get new objects. */
function recorded(
  type: string,
  attrs: Attrs,
  inputs: readonly Tensor[],
  results: readonly Tensor[],
  getFunction: (ref: FunctionRef) => GraphFunction | undefined,
): readonly Tensor[] {
  const outputs = results.map(renewed);
  record({ type, attrs, inputs, outputs, getFunction });
  return outputs;
}
