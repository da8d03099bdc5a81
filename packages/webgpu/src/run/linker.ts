// The asynchronous linker. The runtime plans as it does for the host; this joins a plan's steps into a function that
// queues regions on the GPU, runs the other nodes between them, and waits only where the host needs elements.
import {
  assignSlots,
  type BodyRunner,
  type Computation,
  computationOf,
  type DeviceLinker,
  type Environment,
  gather,
  link,
  type Node,
  nodeStep,
  type PlannedRegion,
  type PlanStep,
  type Program,
  startRun,
  stepsOf,
  type Value,
} from '@tensorweave/runtime';
import type { Tensor } from '@tensorweave/tensor';
import type { Device, DeviceRegion } from '../device/device.js';
import { isRemote, type Owner } from '../device/values.js';
import type { GeneratedRegion } from '../wgsl/generate.js';
import { type AsyncComputation, controlFlow } from './control-flow.js';
import { hostStep, readsElements } from './host-steps.js';
import { isWorthSending, partsOf } from './regions.js';

/** The planner hands on whatever a computation returns, so it need not know that this may be a promise. */
const asPlanned = (compute: AsyncComputation): Computation => compute as Computation;

interface Context {
  readonly device: Device;
  readonly owner: Owner;
  readonly alwaysCompiles: boolean;
  readonly program: Program;
  readonly environment: Environment;
  readonly bodyRunner: BodyRunner;
}

/** A body with TF1 conditionals is planned for the values of its predicates, so those must be on the host. */
function bodyOf({ device, bodyRunner }: Context, node: Node, body: Program): AsyncComputation {
  const compute = bodyRunner(node, body);
  if (!body.hasDeadValues) return compute;
  return async (inputs, run) => {
    await device.download(inputs.filter(({ dtype, size }) => dtype === 'bool' && size === 1));
    return compute(inputs, run);
  };
}

function hostSteps(context: Context, nodes: readonly Node[]): PlanStep[] {
  const { device, owner, program, environment } = context;
  const steps = nodes.map((node): PlanStep => {
    if (node.bodies) {
      const bodies = node.bodies.map((body) => bodyOf(context, node, body));
      return nodeStep(node, program, asPlanned(controlFlow(node, bodies, device)));
    }
    const step = nodeStep(node, program, computationOf(node, environment));
    return { ...step, compute: asPlanned(hostStep(node, step.compute, environment, device, owner)) };
  });

  // What these nodes need of earlier regions comes back in one read.
  const own = new Set(nodes.flatMap(({ outputs }) => outputs));
  const needed = nodes
    .flatMap((node) => node.inputs.filter((_, i) => readsElements(node, i, environment)))
    .filter((value) => !value.constant && !own.has(value));
  if (needed.length < 2) return steps;
  const readBack: AsyncComputation = (inputs) =>
    inputs.some(isRemote) ? device.download(inputs).then(() => []) : [];
  return [{ inputs: needed, outputs: [], compute: asPlanned(readBack) }, ...steps];
}

function regionStep(context: Context, region: PlannedRegion, generated: GeneratedRegion): PlanStep {
  const { device, owner, alwaysCompiles, program, environment, bodyRunner } = context;
  const [inputs, outputs] = [region.inputs as Value[], region.outputs as Value[]];
  const alone: Program = { ...program, inputs, nodes: region.nodes as readonly object[] as Node[], outputs };
  let linked: Computation | undefined;
  const onHost: Computation = (values, run) => {
    linked ??= link(inputs, stepsOf(alone, environment, bodyRunner).steps, outputs);
    return linked(values, run);
  };
  const onDevice: DeviceRegion = { generated, owner, explain: (values) => onHost(values, startRun()) };
  const isLarge = alwaysCompiles || isWorthSending(region.nodes);
  // Small work goes where its inputs are.
  const compute: AsyncComputation = (values, run) =>
    isLarge || values.some(isRemote) ? device.enqueue(onDevice, values, run.recorder) : onHost(values, run);
  return { inputs, outputs, compute: asPlanned(compute) };
}

function runner(
  device: Device,
  [steps, results, slotCount]: ReturnType<typeof assignSlots>,
): AsyncComputation {
  return async (inputs, run) => {
    const slots = Object.assign(new Array<Tensor>(slotCount), inputs);
    device.values.roots.add(slots);
    try {
      for (const { operands, targets, compute } of steps) {
        run.checkDeadline?.();
        const pending: ReturnType<AsyncComputation> = compute(gather(operands, slots), run);
        const outputs = pending instanceof Promise ? await pending : pending;
        for (let i = 0; i < targets.length; i++) slots[targets[i]] = outputs[i];
      }
      return gather(results, slots);
    } finally {
      device.values.roots.delete(slots);
    }
  };
}

export function deviceLinker(device: Device, owner: Owner, alwaysCompiles: boolean): DeviceLinker {
  return (program, environment, bodyRunner) => {
    const context = { device, owner, alwaysCompiles, program, environment, bodyRunner };
    const parts = partsOf(program, environment, device.limits, alwaysCompiles);
    const steps = parts.flatMap(({ nodes, region, generated }) =>
      region && generated ? regionStep(context, region, generated) : hostSteps(context, nodes),
    );
    return {
      hasRegions: parts.some(({ region }) => region),
      compute: asPlanned(runner(device, assignSlots(program.inputs, steps, program.outputs))),
    };
  };
}
