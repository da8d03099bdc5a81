// Decides how each node of a specialized program runs.
import { formatDims, invalidArgument, sameDims, TensorweaveError } from '@tensorweave/tensor';
import type { RegionNode, RegionValue } from '@tensorweave/wasm';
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
  type Node,
  type Program,
  readsOf,
  takesDeadInputs,
  type Value,
} from '../program.js';
import { controlFlow } from './control-flow.js';
import { mergeCall, switchCall, unlessDead } from './dead-values.js';
import { dispatch } from './dispatch.js';
import { type Computation, kernelCall } from './kernel-call.js';
import type { Step } from './link.js';
import { regionCall } from './region-call.js';

/** Gives a way to run one of a node's bodies. */
export type BodyRunner = (node: Node, body: Program) => Computation;

export function stepsOf(
  program: Program,
  environment: Environment,
  bodyRunner: BodyRunner,
): { steps: Step[]; hasRegions: boolean } {
  function computationOf(node: Node): Computation {
    if (node.bodies)
      return controlFlow(
        node,
        node.bodies.map((body) => bodyRunner(node, body)),
      );
    if (node.op === 'Switch') return switchCall(node);
    if (node.op === 'Merge') return mergeCall;
    if (node.op === CHECK_DTYPE) return dtypeCheck(node);
    if (isSized(node) || node.effect >= Effect.Ordered) return kernelCall(node, environment);
    return dispatch(
      node,
      environment,
      node.inputs.map(({ constant }) => constant),
    );
  }

  function nodeStep(node: Node): Step {
    let run = computationOf(node);
    if (node.outputs.some(hasDims)) run = withPlannedDims(node, run);
    if (program.hasDeadValues && !hasSizedInputs(node) && !takesDeadInputs(node)) run = unlessDead(node, run);
    return { inputs: readsOf(node), outputs: node.outputs, run };
  }

  const { engine } = environment;
  if (!engine) return { steps: program.nodes.map(nodeStep), hasRegions: false };

  const groups = formRegions(program.nodes, (op) => environment.isBuiltIn(op));
  const lastGroupToRead = new Map<Value, number>();
  for (const [index, { nodes }] of groups.entries())
    for (const value of nodes.flatMap(readsOf)) lastGroupToRead.set(value, index);
  for (const value of program.outputs) lastGroupToRead.set(value, groups.length);

  let hasRegions = false;
  const steps = groups.flatMap(({ nodes, isRegion }, index): Step | Step[] => {
    if (!isRegion) return nodes.map(nodeStep);
    const inputs = freeValues(nodes);
    const outputs = nodes
      .flatMap((node) => node.outputs)
      .filter((value) => (lastGroupToRead.get(value) ?? index) > index);
    const run = regionCall(
      {
        inputs: inputs as RegionValue[],
        nodes: nodes as (Node & RegionNode)[],
        outputs: outputs as RegionValue[],
      },
      environment,
    );
    hasRegions ||= run !== undefined;
    return run ? { inputs, outputs, run } : nodes.map(nodeStep);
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
function withPlannedDims(node: Node, run: Computation): Computation {
  const planned = node.outputs.map(({ dims }) => dims);
  return (inputs) => {
    const outputs = run(inputs);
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
