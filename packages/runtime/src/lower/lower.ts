// From a graph and what is asked of it, to a program.
import { type GraphFunction, type GraphTensor, type Operation, targetsOf } from '@tensorweave/graph-core';
import { isBuiltInKernel, type KernelRegistry } from '@tensorweave/kernels';
import { type FunctionRef, traitsOf } from '@tensorweave/op-defs';
import { baseDType, invalidArgument, limits, TensorweaveError } from '@tensorweave/tensor';
import { callDepthError } from '../errors.js';
import { Effect, newValue, type Program } from '../program.js';
import { ProgramBuilder, type Surroundings } from './builder.js';
import { findFrames } from './frames.js';
import { isReplaced, neededOps } from './order.js';

export interface Request {
  readonly feeds: readonly GraphTensor[];
  readonly fetches: readonly GraphTensor[];
  readonly targets: readonly Operation[];
}

function inputDType({ dtype }: GraphTensor): Program['inputs'][number]['dtype'] {
  const base = baseDType(dtype);
  return base === 'unknown' ? 'variant' : base;
}

/** The ops that must run even if nothing reads them. An identity leaves no node, so it passes that on to its inputs. */
function requiredOps(ops: readonly Operation[], targets: readonly Operation[]): Set<Operation> {
  const required = new Set([...targets, ...ops.flatMap((op) => op.controlInputs)]);
  for (const op of required)
    if (traitsOf(op).isIdentity) for (const input of op.inputs) required.add(input.op);
  return required;
}

/** Lowers graphs and the functions that they call, each function once. Use a new one after any of them is edited. */
export class Lowerer {
  private readonly programs = new Map<GraphFunction, Program>();
  private readonly inProgress = new Set<GraphFunction>();

  constructor(private readonly kernels: KernelRegistry) {}

  lower({ feeds, fetches, targets }: Request): Program {
    const fed = new Set(feeds);
    const isFed = (tensor: GraphTensor): boolean => fed.has(tensor);
    const ops = neededOps(
      [
        ...fetches.filter((fetch) => !isFed(fetch)).map((fetch) => fetch.op),
        ...targets.filter((op) => !isReplaced(op, isFed)),
      ],
      isFed,
    );
    const surroundings: Surroundings = {
      required: requiredOps(ops, targets),
      isBuiltIn: (op) => isBuiltInKernel(op, this.kernels.get(op)),
      callee: (caller, ref) => this.callee(caller, ref),
    };
    const builder = new ProgramBuilder(surroundings);
    for (const feed of feeds) builder.addInput(feed, inputDType(feed));
    builder.addMembers(findFrames(ops, isFed));
    return builder.finish(fetches.map((fetch) => builder.read(fetch)));
  }

  lowerFunction(fn: GraphFunction): Program {
    const known = this.programs.get(fn);
    if (known) return known;
    if (this.inProgress.size >= limits.maxCallDepth) throw callDepthError();
    // A function that calls itself finds this object, which is filled in below.
    const program: Program = {
      inputs: fn.inputs.map((input) => newValue(inputDType(input))),
      nodes: [],
      outputs: [],
      hasDeadValues: false,
      effect: Effect.WritesVariables,
    };
    this.programs.set(fn, program);
    this.inProgress.add(fn);
    try {
      return Object.assign(
        program,
        this.lower({ feeds: fn.inputs, fetches: fn.outputs, targets: targetsOf(fn) }),
      );
    } catch (error) {
      // Others may already refer to the unfinished program.
      this.programs.clear();
      throw error;
    } finally {
      this.inProgress.delete(fn);
    }
  }

  private callee(caller: Operation, ref: FunctionRef): { program: Program; isComplete: boolean } {
    const fn = caller.graph.getFunction(ref.name, ref.attrs);
    if (!fn)
      throw new TensorweaveError(
        'NOT_FOUND',
        `${caller.type} "${caller.name}": there is no function "${ref.name}"`,
      );
    checkCall(caller, fn, ref === caller.attrs.cond);
    return { program: this.lowerFunction(fn), isComplete: !this.inProgress.has(fn) };
  }
}

/** Kernels trust the dtypes of their inputs, so those on both sides of a call must agree. */
function checkCall(caller: Operation, fn: GraphFunction, isLoopCondition: boolean): void {
  const { functional } = traitsOf(caller);
  const args = functional === 'If' || functional === 'Case' ? caller.inputs.slice(1) : caller.inputs;
  const list = (tensors: readonly GraphTensor[]): string =>
    `(${tensors.map(({ dtype }) => baseDType(dtype)).join(', ')})`;
  const agree = (ours: readonly GraphTensor[], theirs: readonly GraphTensor[]): boolean =>
    ours.length === theirs.length &&
    ours.every(
      ({ dtype }, i) =>
        dtype === 'unknown' ||
        theirs[i].dtype === 'unknown' ||
        baseDType(dtype) === baseDType(theirs[i].dtype),
    );
  if (
    agree(args, fn.inputs) &&
    (isLoopCondition ? fn.outputs.length === 1 : agree(caller.outputs, fn.outputs))
  )
    return;
  throw invalidArgument(
    `${caller.type} "${caller.name}" needs a function from ${list(args)} to ${isLoopCondition ? 'one value' : list(caller.outputs)}, ` +
      `but "${fn.name}" goes from ${list(fn.inputs)} to ${list(fn.outputs)}`,
  );
}
