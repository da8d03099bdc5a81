// Decides how each node of a specialized program runs.

import type { RegionNode, RegionValue } from '@tensorweave/compiler';
import { formatDims, invalidArgument, sameDims, TensorweaveError } from '@tensorweave/tensor';
import type { Environment } from '../environment.js';
import { nodeError } from '../errors.js';
import { formRegions } from '../passes/form-regions.js';
import {
  CHECK_DTYPE,
  Effect,
  freeValues,
  hasDims,
  hasSizedInputs,
  isSized,
  MERGE,
  type Node,
  type Program,
  readsOf,
  SWITCH,
  takesDeadInputs,
  type Value,
} from '../program.js';
import { controlFlow } from './control-flow.js';
import { mergeCall, switchCall, unlessDead } from './dead-values.js';
import { dispatch } from './dispatch.js';
import { kernelCall } from './kernel-call.js';
import type { PlanStep } from './link.js';
import { regionCall } from './region-call.js';
import type { Computation } from './run.js';

/** Gives a way to run one of a node's bodies. */
export type BodyRunner = (node: Node, body: Program) => Computation;

export function stepsOf(
  program: Program,
  environment: Environment,
  bodyRunner: BodyRunner,
): { steps: PlanStep[]; hasRegions: boolean } {
  function computationOf(node: Node): Computation {
    if (node.bodies)
      return controlFlow(
        node,
        node.bodies.map((body) => bodyRunner(node, body)),
      );
    if (node.op === SWITCH) return switchCall(node);
    if (node.op === MERGE) return mergeCall;
    if (node.op === CHECK_DTYPE) return dtypeCheck(node);
    if (isSized(node) || node.effect >= Effect.Ordered) return kernelCall(node, environment);
    return dispatch(
      node,
      environment,
      node.inputs.map(({ constant }) => constant),
    );
  }

  function nodeStep(node: Node): PlanStep {
    let compute = computationOf(node);
    if (node.outputs.some(hasDims)) compute = withPlannedDims(node, compute);
    if (program.hasDeadValues && !hasSizedInputs(node) && !takesDeadInputs(node))
      compute = unlessDead(node, compute);
    return { inputs: readsOf(node), outputs: node.outputs, compute };
  }

  const { engine } = environment;
  if (!engine) return { steps: program.nodes.map(nodeStep), hasRegions: false };

  const groups = formRegions(
    program.nodes,
    (node) => environment.isBuiltIn(node.op) && engine.supports(node),
  );
  const lastGroupToRead = new Map<Value, number>();
  for (const [index, { nodes }] of groups.entries())
    for (const value of nodes.flatMap(readsOf)) lastGroupToRead.set(value, index);
  for (const value of program.outputs) lastGroupToRead.set(value, groups.length);

  let hasRegions = false;
  const steps = groups.flatMap(({ nodes, isRegion }, index): PlanStep | PlanStep[] => {
    if (!isRegion) return nodes.map(nodeStep);
    const inputs = freeValues(nodes);
    const outputs = nodes
      .flatMap((node) => node.outputs)
      .filter((value) => (lastGroupToRead.get(value) ?? index) > index);
    const compute = regionCall(
      {
        inputs: inputs as RegionValue[],
        nodes: nodes as (Node & RegionNode)[],
        outputs: outputs as RegionValue[],
      },
      environment,
    );
    hasRegions ||= compute !== undefined;
    return compute ? { inputs, outputs, compute } : nodes.map(nodeStep);
  });
  return { steps, hasRegions };
}

function dtypeCheck(node: Node): Computation {
  const [{ dtype }] = node.outputs;
  return (inputs) => {
    if (inputs[0].dtype === dtype) return inputs;
    throw nodeError(node, inputs, invalidArgument(`an input must be ${dtype}, got ${inputs[0].dtype}`));
  };
}

/** Later steps were compiled for the planned dims, so a shape function at odds with its kernel must not pass unseen. */
function withPlannedDims(node: Node, compute: Computation): Computation {
  const planned = node.outputs.map(({ dims }) => dims);
  return (inputs, run) => {
    const outputs = compute(inputs, run);
    for (let i = 0; i < planned.length; i++) {
      const dims = planned[i];
      if (dims && !sameDims(outputs[i].dims, dims)) {
        const reason = `output ${i} has shape ${outputs[i].shape}, but the op's shape function says ${formatDims(dims)}`;
        throw nodeError(node, inputs, new TensorweaveError('INTERNAL', reason));
      }
    }
    return outputs;
  };
}
