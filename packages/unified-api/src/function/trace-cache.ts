// The traces of one function for one `this`: finds the one that suits a call, or makes it.

import { type OpRegistry, standardOps } from '@tensorweave/op-defs';
import { invalidArgument, isTensor, sameDims, Tensor } from '@tensorweave/tensor';
import { type CacheKey, FunctionCache, type KeyedCall, makeCacheKey } from '@tensorweave/trace-type';
import { userLine, withUserLine } from '../call-site.js';
import { currentContext } from '../context/current.js';
import { GraphContext } from '../context/graph-context.js';
import { families } from '../context/graph-functions.js';
import { fitToSignature, handleOfLeaf, namesOfLeaves } from './arguments.js';
import {
  type AnyFunction,
  identitiesOf,
  type PreparedCall,
  Trace,
  type TraceRequest,
} from './concrete-function.js';
import { withTypedArraysAsTensors } from './typed-arrays.js';

/** What the caches of a function share. */
export interface Definition {
  readonly name: string;
  readonly fn: AnyFunction;
  readonly signature: readonly unknown[] | undefined;
  readonly reduceRetracing: boolean;
  readonly maxTraces: number;
  traceCount: number;
}

/** A call whose arguments were all values. The next is usually like it, and then needs no key. */
interface RecentCall {
  readonly args: readonly Pick<Tensor, 'dtype' | 'dims'>[];
  readonly ops: OpRegistry | undefined;
  readonly trace: Trace;
}

export class TraceCache {
  readonly #definition: Definition;
  readonly #receiver: unknown;
  readonly #cache: FunctionCache<Trace>;
  readonly #signatureCall: KeyedCall | undefined;
  readonly #inProgress: CacheKey[] = [];
  #recent: RecentCall | undefined;
  #hasTraced = false;
  /** Whether other variables as arguments need another trace, since one was seen to depend on which they were. */
  #tellsVariablesApart = false;

  constructor(definition: Definition, receiver: unknown) {
    const { name, maxTraces, signature } = definition;
    this.#definition = definition;
    this.#receiver = receiver;
    this.#cache = new FunctionCache({
      name: `The traced function "${name}"`,
      maxSize: maxTraces,
      onRetracing: warnAtUserLine,
    });
    this.#signatureCall = signature && makeCacheKey(signature);
  }

  get hasReceiver(): boolean {
    return this.#receiver !== undefined;
  }

  /** Most recently used first. */
  get traces(): Trace[] {
    return this.#cache.values();
  }

  clear(): void {
    this.#cache.clear();
    this.#recent = undefined;
  }

  call(given: readonly unknown[]): unknown {
    const recent = this.#recent;
    if (recent !== undefined && isLike(given, recent) && recent.ops === ownOps() && recent.trace.isCurrent)
      return recent.trace.call(given as Tensor[]);

    const args = this.#prepare(given);
    const { key, leaves } = this.#keyOf(args);
    const handles = leaves.map(handleOfLeaf);
    const { trace, firstRun = trace } = this.#find(key, args, leaves);
    if (given.every(isTensor) && trace.fn.captures.every(isTensor)) {
      this.#recent = { args: given.map(({ dtype, dims }) => ({ dtype, dims })), ops: ownOps(), trace };
    }
    return firstRun.call(handles);
  }

  prepareCall(given: readonly unknown[]): PreparedCall {
    const args = this.#prepare(given);
    const { key, leaves } = this.#keyOf(args);
    const handles = leaves.map(handleOfLeaf);
    const { trace, firstRun = trace } = this.#find(key, args, leaves);
    return firstRun.prepareCall(handles);
  }

  /** The trace for values or specs. With a signature, they may be left out. */
  traceFor(given: readonly unknown[]): Trace {
    const { signature } = this.#definition;
    const args = signature && given.length === 0 ? signature : this.#prepare(given);
    const { key, leaves } = this.#keyOf(args);
    return this.#find(key, args, leaves).trace;
  }

  /** Calls the JavaScript function, with no trace. */
  callDirectly(args: readonly unknown[]): unknown {
    return Reflect.apply(this.#definition.fn, this.#receiver, this.#prepare(args));
  }

  #prepare(args: readonly unknown[]): readonly unknown[] {
    const { name, signature } = this.#definition;
    if (!signature || !this.#signatureCall) return withTypedArraysAsTensors(args);
    return fitToSignature(name, args, signature, this.#signatureCall.key.args);
  }

  #keyOf(args: readonly unknown[]): KeyedCall {
    const ops = ownOps();
    const call = makeCacheKey(args, undefined, ops);
    return this.#tellsVariablesApart
      ? makeCacheKey(args, undefined, [ops, ...identitiesOf(call.leaves)])
      : call;
  }

  get #signatureKey(): CacheKey | undefined {
    const [{ signature }, ops] = [this.#definition, ownOps()];
    return signature && ops ? makeCacheKey(signature, undefined, ops).key : this.#signatureCall?.key;
  }

  #find(
    callKey: CacheKey,
    args: readonly unknown[],
    leaves: readonly unknown[],
  ): { trace: Trace; firstRun?: Trace } {
    const definition = this.#definition;
    const signatureKey = this.#signatureKey;
    const cached = this.#cache.lookup(signatureKey ?? callKey);
    if (cached?.isCurrent && canRunHere(cached)) return { trace: cached };

    const key = signatureKey ?? (definition.reduceRetracing ? this.#cache.generalize(callKey) : callKey);
    if (this.#inProgress.some((outer) => outer.equals(key))) throw recursionError(definition.name, key);
    const { name, fn, signature } = definition;
    const names = namesOfLeaves(fn, signature ?? args, this.#signatureCall?.leaves ?? leaves);
    this.#inProgress.push(key);
    try {
      const traces = this.#trace({ name, fn, receiver: this.#receiver, type: key.args, leaves, names });
      const isFirstToTell = traces.trace.usesVariableIdentity && !this.#tellsVariablesApart;
      this.#tellsVariablesApart ||= isFirstToTell;
      this.#cache.add(isFirstToTell ? this.#keyOf(args).key : key, traces.trace);
      families.set(traces.trace.fn, this);
      this.#recent = undefined;
      definition.traceCount++;
      return traces;
    } finally {
      this.#inProgress.pop();
    }
  }

  /**
   * A trace that made variables holds whatever else the function does only once, so it serves only the first run.
   * Tracing again gives the graph for later ones, and shows that the function keeps its variables.
   */
  #trace(request: TraceRequest): { trace: Trace; firstRun?: Trace } {
    const first = new Trace(request);
    const trace = first.hasCreatedVariables && !this.#hasTraced ? new Trace(request) : first;
    if (trace.hasCreatedVariables) throw variableCreationError(request.name);
    this.#hasTraced = true;
    return { trace, firstRun: first };
  }
}

/** A trace is of use only with the op set that it was made with. Undefined for TensorFlow's. */
function ownOps(): OpRegistry | undefined {
  const ops = currentContext().graphOptions?.ops;
  return ops === standardOps ? undefined : ops;
}

function warnAtUserLine(message: string): void {
  const line = userLine();
  console.warn(line ? `${message}\n  called at ${line}` : message);
}

function isLike(args: readonly unknown[], { args: expected }: RecentCall): boolean {
  if (args.length !== expected.length) return false;
  for (let i = 0; i < args.length; i++) {
    const arg = args[i];
    if (
      !(arg instanceof Tensor) ||
      arg.dtype !== expected[i].dtype ||
      !sameDims(arg.dims, expected[i].dims)
    ) {
      return false;
    }
  }
  return true;
}

/** A trace that took tensors from an enclosing one is of no use once that has ended. */
function canRunHere({ fn }: Trace): boolean {
  const context = currentContext();
  return fn.captures.every((capture) =>
    context instanceof GraphContext ? context.canReach(capture) : isTensor(capture),
  );
}

function recursionError(name: string, key: CacheKey): Error {
  return withUserLine(
    invalidArgument(
      `endless recursion: while "${name}" was traced for ${key}, it called itself with arguments of the same types. ` +
        'Both branches of a cond are traced, so it cannot end the recursion; use whileLoop',
    ),
  );
}

function variableCreationError(name: string): Error {
  return withUserLine(
    invalidArgument(
      `"${name}" created a variable after its first trace. Create variables outside the function, ` +
        'or only the first time that it runs, as in `w ??= new Variable(...)`',
    ),
  );
}
