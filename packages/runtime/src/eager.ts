// Runs single ops at once, with no graph.

import { sameAttrs } from '@tensorweave/graph-core';
import type { ResourceManager } from '@tensorweave/kernels';
import {
  type Attrs,
  type AttrsLike,
  argDTypes,
  isStandardOp,
  type OpRegistry,
  resolveAttrs,
  standardOps,
} from '@tensorweave/op-defs';
import { standardShapes } from '@tensorweave/shape-registry';
import { type DType, isRefDType, isTensor, type Tensor, TensorweaveError } from '@tensorweave/tensor';
import type { RuntimeOptions } from './configuration.js';
import { Environment } from './environment.js';
import { nodeError } from './errors.js';
import { dispatch } from './execute/dispatch.js';
import { kernelCall } from './execute/kernel-call.js';
import { startRun } from './execute/run.js';
import { ownOpError } from './lower/missing-ops.js';
import { STANDARD_DEFAULTS } from './standard.js';

/** An op whose attrs have been checked, for inputs of certain dtypes and any shapes. */
export interface PreparedOp {
  /** All of them, with types and defaults filled in. */
  readonly attrs: Attrs;
  readonly run: (inputs: readonly Tensor[]) => readonly Tensor[];
}

interface CachedOp extends PreparedOp {
  readonly dtypes: readonly DType[];
  readonly given: AttrsLike | undefined;
}

export interface EagerOptions extends RuntimeOptions {
  /** Default: `standardOps`. */
  readonly ops?: OpRegistry | undefined;
}

const MAX_VARIANTS_PER_OP = 32;

function fits({ dtypes, given }: CachedOp, inputs: readonly Tensor[], attrs: AttrsLike | undefined): boolean {
  if (dtypes.length !== inputs.length) return false;
  for (let i = 0; i < dtypes.length; i++) if (dtypes[i] !== inputs[i].dtype) return false;
  return given === attrs || sameAttrs(given, attrs);
}

const copyLists = (value: unknown): unknown => (Array.isArray(value) ? value.map(copyLists) : value);

/** A copy that later changes to the caller's arrays do not reach. */
const snapshot = (attrs: AttrsLike): AttrsLike =>
  Object.fromEntries(Object.entries(attrs).map(([name, value]) => [name, copyLists(value)]));

/** Calls, conditionals and loops need a function's body, and so run through a `FunctionRunner` instead. */
export class EagerExecutor {
  private readonly environment: Environment;
  private readonly ops: OpRegistry;
  /** By op name, newest first. */
  private readonly cache = new Map<string, CachedOp[]>();
  private version = 0;

  constructor(options: EagerOptions = {}) {
    this.environment = new Environment(options, STANDARD_DEFAULTS);
    this.ops = options.ops ?? standardOps;
  }

  get resources(): ResourceManager {
    return this.environment.resources;
  }

  execute(op: string, inputs: readonly Tensor[], attrs?: AttrsLike): readonly Tensor[] {
    return this.prepare(op, inputs, attrs).run(inputs);
  }

  /** Checks an op's inputs and attrs against its signature. A repeated call is a short lookup. */
  prepare(op: string, inputs: readonly Tensor[], attrs?: AttrsLike): PreparedOp {
    const version = this.environment.kernels.version + this.ops.version;
    if (version !== this.version) {
      this.cache.clear();
      this.version = version;
    }
    const variants = this.cache.get(op) ?? [];
    for (let i = 0; i < variants.length; i++) if (fits(variants[i], inputs, attrs)) return variants[i];

    const prepared = this.build(op, inputs, attrs);
    // Caching an attr that is a tensor would keep it alive.
    if (!Object.values(attrs ?? {}).some(isTensor))
      this.cache.set(op, [prepared, ...variants].slice(0, MAX_VARIANTS_PER_OP));
    return prepared;
  }

  private build(op: string, inputs: readonly Tensor[], given: AttrsLike | undefined): CachedOp {
    const def = this.ops.get(op);
    if (!def)
      throw new TensorweaveError(
        'NOT_FOUND',
        `there is no op "${op}"; standardOps.register() adds the signature of your own`,
      );
    const dtypes = inputs.map(({ dtype }) => dtype);
    let attrs: Attrs;
    try {
      attrs = resolveAttrs(def, dtypes, given);
    } catch (cause) {
      throw nodeError({ op }, inputs, cause);
    }
    const prepared = { attrs, dtypes, given: given && snapshot(given) };
    if (!isStandardOp({ type: op, def })) {
      if (def.standardType === 'Const') return { ...prepared, run: () => [attrs.value as Tensor] };
      if (def.standardType === 'Identity') return { ...prepared, run: (args) => args };
      if (this.environment.isBuiltIn(op)) throw ownOpError(op);
    }
    const outputs = argDTypes(def.outputs, attrs).map((dtype) => ({
      dtype: isRefDType(dtype) ? 'resource' : (dtype as DType),
    }));
    const application = { op, attrs, outputs, shapes: standardShapes };
    const compute = (def.isStateful ? kernelCall : dispatch)(application, this.environment);
    return { ...prepared, run: (args) => compute(args, startRun()) };
  }
}
