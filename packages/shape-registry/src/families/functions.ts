// Calls and functional control flow. Unlike TensorFlow, If, Case and While look into their functions' bodies,
// so handle data survives them and their shapes need not be recorded.
import { handleDataEquals, relaxHandleData } from '@tensorweave/handle-data';
import type { FunctionRef } from '@tensorweave/op-defs';
import { invalidArgument, isTensorweaveError, TensorShape } from '@tensorweave/tensor';
import { unknownShapes } from '../common.js';
import type { InferenceContext, TensorFacts } from '../context.js';
import type { ShapeFunction, ShapeTable } from '../shape-function.js';

type Results = readonly TensorFacts[];
type ControlFlowAttrs = { readonly output_shapes: readonly TensorShape[] };

const UNKNOWN: TensorFacts = { shape: TensorShape.UNKNOWN };

function resultsOf(c: InferenceContext<unknown>, fn: FunctionRef, args: Results): Results | undefined {
  const results = c.inferFunction(fn, args);
  if (!results || results.length === c.outputCount) return results;
  throw invalidArgument(
    `function "${fn.name}" has ${results.length} results, but the op has ${c.outputCount} outputs`,
  );
}

/** A branch or loop body may be invalid for these arguments and never run with them, so that is no error. */
function resultsIfValid(c: InferenceContext<unknown>, fn: FunctionRef, args: Results): Results | undefined {
  try {
    return resultsOf(c, fn, args);
  } catch (error) {
    if (isTensorweaveError(error)) return undefined;
    throw error;
  }
}

function relaxAll(a: Results, b: Results): Results {
  return a.map(({ shape, handleData }, i) => ({
    shape: shape.relax(b[i].shape),
    handleData: handleData && b[i].handleData && relaxHandleData(handleData, b[i].handleData),
  }));
}

/** Adds what the `output_shapes` attr says, which wins where the two conflict. */
function withRecordedShapes(c: InferenceContext<ControlFlowAttrs>, results: Results): Results {
  const recorded = c.attrs.output_shapes;
  if (recorded.length === 0) return results;
  if (recorded.length !== c.outputCount) {
    throw invalidArgument(
      `output_shapes must have a shape for each of the ${c.outputCount} outputs, got ${recorded.length}`,
    );
  }
  return results.map(({ shape, handleData }, i) => ({
    shape: shape.isCompatibleWith(recorded[i]) ? shape.merge(recorded[i]) : recorded[i],
    handleData,
  }));
}

const call: ShapeFunction<{ readonly f: FunctionRef }> = (c) =>
  resultsOf(c, c.attrs.f, c.arguments()) ?? unknownShapes(c);

/** What all branches agree on. The first input chooses the branch, and the rest are its arguments. */
function branch(c: InferenceContext<ControlFlowAttrs>, branches: readonly FunctionRef[]): Results {
  const unknown: Results = new Array(c.outputCount).fill(UNKNOWN);
  return withRecordedShapes(
    c,
    branches.map((fn) => resultsIfValid(c, fn, c.arguments(1)) ?? unknown).reduce(relaxAll),
  );
}

const ifShapes: ShapeTable['If'] = (c) => branch(c, [c.attrs.then_branch, c.attrs.else_branch]);
const caseShapes: ShapeTable['Case'] = (c) => branch(c, c.attrs.branches);

/**
 * What holds after any number of iterations: the loop variables, relaxed by the body's results until nothing changes.
 * With `assumeInvariant`, a variable keeps its shape unless the body is seen to change it.
 */
function loopResults(
  c: InferenceContext<unknown>,
  body: FunctionRef,
  { first = 0, counter = [] as Results, assumeInvariant = false },
): Results {
  const initial = c.inputs.slice(first).map((_, i) => c.facts(first + i));
  for (let state: Results = initial; ; ) {
    const results = resultsIfValid(c, body, [...counter, ...state]);
    if (!results) {
      // Only a resource is sure to come out as it went in.
      return initial.map((facts, i) =>
        c.dtype(first + i) === 'resource' ? facts : assumeInvariant ? { shape: facts.shape } : UNKNOWN,
      );
    }
    const previous = state;
    state = relaxAll(previous, results).map((facts, i) =>
      assumeInvariant && previous[i].shape.isCompatibleWith(results[i].shape)
        ? { ...facts, shape: previous[i].shape }
        : facts,
    );
    if (state.every((facts, i) => sameFacts(facts, previous[i]))) return state;
  }
}

const sameFacts = (a: TensorFacts, b: TensorFacts): boolean =>
  a.shape.equals(b.shape) && handleDataEquals(a.handleData, b.handleData);

/** To TensorFlow, a While with no `output_shapes` is one whose variables keep their shapes. */
const whileShapes: ShapeTable['While'] = (c) =>
  withRecordedShapes(
    c,
    loopResults(c, c.attrs.body, { assumeInvariant: c.mayAssume && c.attrs.output_shapes.length === 0 }),
  );

export const functionsShapes = {
  PartitionedCall: call,
  StatefulPartitionedCall: call,
  If: ifShapes,
  StatelessIf: ifShapes,
  Case: caseShapes,
  StatelessCase: caseShapes,
  While: whileShapes,
  StatelessWhile: whileShapes,
  For: (c) => loopResults(c, c.attrs.body, { first: 3, counter: [{ shape: TensorShape.SCALAR }] }),
  // The gradient of each of the function's arguments, which come first among the inputs, has that argument's shape.
  SymbolicGradient: (c) =>
    Array.from({ length: c.outputCount }, (_, i) =>
      c.dtype(i) === 'resource' ? (c.handleData(i)?.shapeAndType[0]?.shape ?? null) : c.input(i),
    ),
} satisfies ShapeTable;
