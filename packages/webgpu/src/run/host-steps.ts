// The nodes that run on the host between regions. Each first reads back what it needs, and no more.
import { VariableResource } from '@tensorweave/kernels';
import { traitsOf } from '@tensorweave/op-defs';
import { Effect, type Environment, MERGE, type Node, SWITCH } from '@tensorweave/runtime';
import type { Tensor } from '@tensorweave/tensor';
import type { Device } from '../device/device.js';
import { isRemote, type Owner } from '../device/values.js';
import type { AsyncComputation } from './control-flow.js';

/** Their kernels pass tensors on, or look at dims alone. */
const BLIND_OPS = [
  'ReadVariableOp',
  'AssignVariableOp',
  'Assign',
  'VarIsInitializedOp',
  'IsVariableInitialized',
  'DisableCopyOnRead',
  'VariableShape',
  'Shape',
  'ShapeN',
  'Size',
  'Rank',
];

/** Whether a node looks at the elements of an input, or of the variable that the input stands for. */
export function readsElements({ op, bodies }: Node, input: number, environment: Environment): boolean {
  if (bodies || op === MERGE) return false;
  if (op === SWITCH) return input === 1;
  return !(environment.isBuiltIn(op) && (BLIND_OPS.includes(op) || traitsOf(op).isIdentity));
}

function variableBehind({ dtype, values }: Tensor): VariableResource | undefined {
  return dtype === 'resource' && values[0] instanceof VariableResource ? values[0] : undefined;
}

export function hostStep(
  node: Node,
  compute: AsyncComputation,
  environment: Environment,
  device: Device,
  owner: Owner,
): AsyncComputation {
  const reads = node.inputs.map((_, i) => readsElements(node, i, environment));
  return (inputs, run) => {
    const needed: Tensor[] = [];
    let hasVariable = false;
    for (const [i, input] of inputs.entries()) {
      const variable = variableBehind(input);
      if (variable) {
        hasVariable = true;
        device.values.watch(variable, owner);
        if (node.effect === Effect.WritesVariables) device.willWrite(variable);
      }
      const content = reads[i] ? (variable ? variable.value : input) : undefined;
      if (content && isRemote(content)) needed.push(content);
    }
    // A write to a variable can be undone, should an index before it prove bad. Other effects cannot.
    const mustConfirm = node.effect >= Effect.Ordered && !hasVariable && device.hasUnreadChecks;
    if (needed.length === 0 && !mustConfirm) return compute(inputs, run);
    return device.download(needed, true).then(() => compute(inputs, run));
  };
}
