// Decides how each node of a specialized program runs.

import type { RegionNode } from '@tensorweave/compiler';
import { formatDims, invalidArgument, sameDims, TensorweaveError } from '@tensorweave/tensor';
import type { BodyRunner, Environment } from '../environment.js';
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
import { type PlannedRegion, regionCall, TOO_LARGE } from './region-call.js';
import type { Computation } from './run.js';

interface Part {
  readonly nodes: readonly Node[];
  readonly region?: PlannedRegion;
}

export function stepsOf(
  program: Program,
  environment: Environment,
  bodyRunner: BodyRunner,
): { steps: PlanStep[]; hasRegions: boolean } {
  const stepOf = (node: Node): PlanStep =>
    nodeStep(
      node,
      program,
      node.bodies
        ? controlFlow(
            node,
            node.bodies.map((body) => bodyRunner(node, body)),
          )
        : computationOf(node, environment),
    );
  const { engine } = environment;
  if (!engine) return { steps: program.nodes.map(stepOf), hasRegions: false };

  let hasRegions = false;
  function stepsFor({ nodes, region }: Part): PlanStep[] {
    const compute = region && regionCall(region, environment);
    if (!compute) return nodes.map(stepOf);
    if (compute === TOO_LARGE) return halves(nodes, region.outputs as Value[]).flatMap(stepsFor);
    hasRegions = true;
    return [{ inputs: region.inputs as Value[], outputs: region.outputs as Value[], compute }];
  }
  const supports = (node: RegionNode): boolean => environment.isBuiltIn(node.op) && engine.supports(node);
  const steps = partition(program, supports, engine.maxRegionBytes).flatMap(stepsFor);
  return { steps, hasRegions };
}

/** A program's nodes in groups, in running order. A group of supported nodes comes with its region. */
export function partition(
  program: Pick<Program, 'nodes' | 'outputs'>,
  supports: (node: RegionNode) => boolean,
  maxRegionBytes = Number.POSITIVE_INFINITY,
): Part[] {
  const groups = formRegions(program, supports, maxRegionBytes);
  const lastGroupToRead = new Map<Value, number>();
  for (const [index, { nodes }] of groups.entries())
    for (const value of nodes.flatMap(readsOf)) lastGroupToRead.set(value, index);
  for (const value of program.outputs) lastGroupToRead.set(value, groups.length);

  return groups.map(({ nodes, isRegion }, index) => {
    if (!isRegion) return { nodes };
    const outputs = nodes
      .flatMap((node) => node.outputs)
      .filter((value) => (lastGroupToRead.get(value) ?? index) > index);
    return { nodes, region: { inputs: freeValues(nodes), nodes, outputs } as PlannedRegion };
  });
}

/** The two halves of a region that has these outputs. */
export function halves(nodes: readonly Node[], outputs: readonly Value[]): Part[] {
  const [early, late] = [nodes.slice(0, nodes.length >> 1), nodes.slice(nodes.length >> 1)];
  return [
    { nodes: early, outputs: outputs.concat(late.flatMap(readsOf)) },
    { nodes: late, outputs },
  ].flatMap((half) => partition(half, () => true));
}

/** How a node with no bodies runs by itself. */
export function computationOf(node: Node, environment: Environment): Computation {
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

export function nodeStep(node: Node, program: Program, computation: Computation): PlanStep {
  let compute = node.outputs.some(hasDims) ? withPlannedDims(node, computation) : computation;
  if (program.hasDeadValues && !hasSizedInputs(node) && !takesDeadInputs(node))
    compute = unlessDead(node, compute);
  return { inputs: readsOf(node), outputs: node.outputs, compute };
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
