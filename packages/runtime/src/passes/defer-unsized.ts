// After an op whose output size depends on data (`Where`, a loop), arithmetic cannot be compiled ahead.
// This moves it, and all that follows from it, into a later stage that is planned when the sizes are known.
import { traitsOf } from '@tensorweave/op-defs';
import {
  Effect,
  freeValues,
  greatestEffect,
  hasSizedInputs,
  LATER_STAGE,
  NO_VALUES,
  type Node,
  newValue,
  type Program,
  readsOf,
  type Value,
} from '../program.js';

/** Ops that only forward values gain nothing from knowing their sizes. */
function onlyForwards(op: Node['source']): boolean {
  const { isIdentity, controlFlow } = traitsOf(op);
  return isIdentity || controlFlow !== undefined;
}

function gainsFromSizes({ source, inputs, outputs, effect, bodies }: Node): boolean {
  const isFloat = ({ dtype }: Value): boolean => dtype === 'float32';
  return (
    effect < Effect.Ordered &&
    !bodies &&
    !onlyForwards(source) &&
    inputs.some(isFloat) &&
    outputs.some(isFloat)
  );
}

/** These run as fast unsized, so a stage is not worth planning for them alone. */
const MOVES_DATA = /^(Gather(V2)?|Reshape|ExpandDims|Squeeze|(Strided)?Slice|ConcatV2|Pack|Unpack)$/;

export function deferUnsized(program: Program): Program {
  const wouldGain = (node: Node): boolean => !hasSizedInputs(node) && gainsFromSizes(node);
  if (!program.nodes.some((node) => wouldGain(node) && !MOVES_DATA.test(node.op))) return program;

  const now: Node[] = [];
  const later: Node[] = [];
  const deferred = new Set<Value>();
  let hasDeferredEffect = false;
  for (const node of program.nodes) {
    const isOrdered = node.effect >= Effect.Ordered;
    const waits: boolean =
      (isOrdered && hasDeferredEffect) ||
      wouldGain(node) ||
      // In the stage a shape is a constant. As its input, it would leave what is reshaped to it for yet another stage.
      (node.op === 'Shape' && !hasSizedInputs(node)) ||
      readsOf(node).some((value) => deferred.has(value));
    (waits ? later : now).push(node);
    if (waits) for (const output of node.outputs) deferred.add(output);
    hasDeferredEffect ||= waits && node.effect >= Effect.Required;
  }

  const inputs = freeValues(later, program.outputs);
  const effect = greatestEffect(later);
  const outputs = program.outputs.map(({ dtype }) => newValue(dtype));
  const body: Program = { ...program, inputs, nodes: later, effect };
  // The stage comes last: its inputs need not include everything that must run before it.
  const stage: Node = {
    ...later[0],
    op: LATER_STAGE,
    attrs: {},
    inputs,
    outputs,
    guards: NO_VALUES,
    bodies: [body],
    effect: Effect.WritesVariables,
  };
  return { ...program, nodes: [...now, stage], outputs };
}
