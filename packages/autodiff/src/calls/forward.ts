// The forward half of differentiating a call, branch or loop. The backward half rematerializes pure ops, and takes
// the results of stateful ones (variable reads, random numbers) as residuals: extra outputs, which are added here.

import {
  declaredGradientOf,
  functionalKindOf,
  type GraphFunction,
  type GraphTensor,
  type Operation,
} from '@tensorweave/graph-core';
import { traitsOf } from '@tensorweave/op-defs';
import { TensorShape } from '@tensorweave/tensor';
import { add, type TensorHandle } from '@tensorweave/unified-api';
import type { Step } from '../gradient.js';
import { ANY_SHAPE } from '../support/lists.js';
import { ints, run } from '../support/ops.js';
import { functionalized } from '../tf1/functionalize.js';
import { branchAttrs, branchType } from './branch-op.js';
import { Draft, inGraph, scalarOf } from './draft.js';
import { FunctionMemo } from './memo.js';
import { functionsOf, hasState, residualsOf } from './state.js';

/**
 * How a loop records its iterations. After its own variables come a count of the iterations, and then a list for
 * each further output of `iteration`.
 */
export interface LoopRecord {
  /** The original body, which also gives the variables that it changes, as they came in, and its residuals. */
  readonly iteration: GraphFunction;
  /** For each of the loop's own variables, whether it is loop-invariant. */
  readonly isInvariant: readonly boolean[];
}

/** By the body that does the recording. */
export const loopRecords = new WeakMap<GraphFunction, LoopRecord>();

const replayables = new FunctionMemo<GraphFunction>();
const recordingBodies = new FunctionMemo<GraphFunction>();

export const isLoop = (type: string): boolean => traitsOf(type).functional === 'While';
const dtypesOf = (tensors: readonly GraphTensor[]): string[] => tensors.map(({ dtype }) => dtype);

/** `fn`, or a version of it that gives its residuals after its own results. */
export function replayable(original: GraphFunction): GraphFunction {
  return replayables.get(original, '', () => {
    const fn = functionalized(original);
    const missingFrom = (body: GraphFunction | Draft): GraphTensor[] => {
      const given = new Set(body.outputs);
      return residualsOf(body).filter((result) => !given.has(result));
    };
    const stateful = ({ graph }: GraphFunction | Draft): Operation[] => graph.operations.filter(hasState);
    if (stateful(fn).every(isReplayable) && missingFrom(fn).length === 0) return fn;
    const draft = Draft.copyOf(fn, 'forward');
    for (const op of stateful(draft)) makeReplayable(op);
    return draft.addOutputs(() => missingFrom(draft)).finish();
  });
}

function isReplayable(op: Operation): boolean {
  const functions = functionsOf(op) ?? [];
  // A declared gradient takes only the inputs, and would be lost with the function's name.
  if (functionalKindOf(op) === 'call' && declaredGradientOf(functions[0])) return true;
  return isLoop(op.type) ? loopRecords.has(functions[1]) : functions.every((fn) => replayable(fn) === fn);
}

/** Gives a call, branch or loop the outputs that its gradient needs. It is changed in place, so that it still runs once. */
function makeReplayable(op: Operation): void {
  if (isReplayable(op)) return;
  const functions = functionsOf(op) ?? [];
  if (isLoop(op.type)) extendLoop(op, functions);
  else if (functionalKindOf(op) !== 'call') extendBranch(op, functions.map(replayable));
  else {
    const f = replayable(functions[0]);
    op.extend('StatefulPartitionedCall', [], { f, Tout: dtypesOf(f.outputs) });
  }
}

/** A call, branch or loop with all the outputs that its gradient needs, and the functions that it runs. */
export function replayableStep(
  step: Step<unknown>,
): Pick<Step, 'inputs' | 'outputs'> & { functions: readonly GraphFunction[] } {
  const { operation: op, inputs, outputs, functions = [] } = step;
  if (!op) return { inputs, outputs, functions };
  // A loop's new inputs must not wait for what comes after it.
  op.graph.controlDependencies(null, () => makeReplayable(op));
  // A tape knows the inputs as they were passed, before a trace captured them.
  return {
    inputs: [...inputs, ...op.inputs.slice(inputs.length)],
    outputs: op.outputs,
    functions: functionsOf(op) ?? [],
  };
}

/** The op's recorded shapes, if it has any, and then those of new outputs. */
function outputShapes({ attrs }: Operation, more: readonly TensorShape[]): TensorShape[] {
  const recorded = attrs.output_shapes as readonly TensorShape[];
  return recorded.length === 0 ? [] : [...recorded, ...more];
}

/** Takes the place of a result of the branch that did not run. Nothing reads it. */
function standIn({ dtype, shape }: GraphTensor): TensorHandle {
  return dtype === 'variant' ? run('OptionalNone', []) : run('FakeParam', [], { dtype, shape });
}

/** Pads the branches to the same outputs: each gives its own extra results, and stand-ins for the others'. */
function extendBranch(op: Operation, branches: readonly GraphFunction[]): void {
  const count = op.outputCount;
  const extras = branches.map(({ outputs }) => outputs.slice(count));
  const padded = branches.map((branch, chosen) => {
    const draft = Draft.copyOf(branch, 'branch');
    const own = draft.outputs.splice(count);
    return draft
      .addOutputs(() => extras.flatMap((results, i) => (i === chosen ? own : results.map(standIn))))
      .finish();
  });
  op.extend(branchType(op.type, padded), [], {
    ...branchAttrs(op.type, padded),
    output_shapes: outputShapes(
      op,
      extras.flat().map(({ dtype, shape }) => (dtype === 'variant' ? TensorShape.SCALAR : shape)),
    ),
  });
}

function isPassedOn(input: GraphTensor, output: GraphTensor): boolean {
  let origin = output;
  while (origin.op.is('Identity')) origin = origin.op.inputs[0];
  // TensorFlow requires each resource handle to be loop-invariant.
  return origin === input || input.dtype === 'resource';
}

function recordingBody(body: GraphFunction): GraphFunction {
  const source = replayable(body);
  const count = body.inputs.length;
  const isInvariant = body.inputs.map((input, i) => isPassedOn(input, body.outputs[i]));
  const saved = [...source.inputs.filter((_, i) => !isInvariant[i]), ...residualsOf(source)];
  const iteration = { ...source, outputs: [...source.outputs.slice(0, count), ...saved] };

  const draft = Draft.copyOf(iteration, 'recording');
  const values = draft.outputs.splice(count);
  const counter = draft.addParameter(scalarOf('int32'));
  const lists = values.map(() => draft.addParameter(scalarOf('variant')));
  const recording = draft
    .addOutputs(() => [
      add(counter, 1),
      ...lists.map((list, i) => run('TensorListPushBack', [list, values[i]])),
    ])
    .finish();
  loopRecords.set(recording, { iteration, isInvariant });
  return recording;
}

function extendLoop(op: Operation, [test, original]: readonly GraphFunction[]): void {
  const { graph, outputCount: count } = op;
  const body = recordingBodies.get(original, '', () => recordingBody(original));
  const cond = Draft.copyOf(test, 'recording');
  for (const parameter of body.inputs.slice(count)) cond.addParameter(parameter);

  const unlimited = inGraph(graph, ints(-1));
  const anyShape = inGraph(graph, ints(ANY_SHAPE));
  const lists = body.outputs.slice(count + 1).map(({ op: push }) => {
    const attrs = { element_dtype: push.attrs.element_dtype };
    return graph.createOp('EmptyTensorList', [anyShape, unlimited], { attrs }).outputs[0];
  });
  const added = [inGraph(graph, ints(0)), ...lists];
  op.extend(op.type, added, {
    cond: cond.finish(),
    body,
    parallel_iterations: op.attrs.parallel_iterations,
    output_shapes: outputShapes(
      op,
      added.map(() => TensorShape.SCALAR),
    ),
  });
}
