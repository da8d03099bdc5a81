// The asynchronous twin of the runtime's control flow. Only what decides the way is read back.
import {
  CALL,
  DEAD,
  FRAME,
  isTrue,
  LATER_STAGE,
  type Node,
  oneCallDeeper,
  type Run,
  scalarInput,
} from '@tensorweave/runtime';
import type { Tensor } from '@tensorweave/tensor';
import type { Device } from '../device/device.js';

export type AsyncComputation = (
  inputs: readonly Tensor[],
  run: Run,
) => readonly Tensor[] | Promise<readonly Tensor[]>;

/** A loop that never waits for the GPU lets other tasks run this often, such as the one that would abort it. */
const MAX_BLOCKING_MS = 50;

/** Calls `iterate` until it gives the results. What it keeps in `held` meanwhile stays on the device. */
async function repeat(
  device: Device,
  held: Tensor[],
  run: Run,
  iterate: () => Promise<readonly Tensor[] | undefined>,
): Promise<readonly Tensor[]> {
  device.values.roots.add(held);
  try {
    for (let pausedAt = performance.now(); ; ) {
      const results = await iterate();
      if (results) return results;
      if (performance.now() - pausedAt > MAX_BLOCKING_MS) {
        await new Promise((resolve) => setTimeout(resolve));
        pausedAt = performance.now();
      }
      run.checkDeadline?.();
    }
  } finally {
    device.values.roots.delete(held);
  }
}

/** `bodies` runs each of `node.bodies`. */
export function controlFlow(
  node: Node,
  bodies: readonly AsyncComputation[],
  device: Device,
): AsyncComputation {
  const [first, second] = bodies;
  const holds = async (condition: Tensor): Promise<boolean> => {
    await device.download([condition]);
    return isTrue(condition);
  };
  switch (node.op) {
    case LATER_STAGE:
      return first;
    case CALL:
      return (inputs, run) => first(inputs, oneCallDeeper(run));
    case 'If':
      return async (inputs, run) =>
        ((await holds(inputs[0])) ? first : second)(inputs.slice(1), oneCallDeeper(run));
    case 'Case':
      return async (inputs, run) => {
        await device.download([inputs[0]]);
        const index = scalarInput(node, inputs, 0, 'the branch index');
        return (bodies[index] ?? bodies[bodies.length - 1])(inputs.slice(1), oneCallDeeper(run));
      };
    case FRAME:
      return (entered, run) => {
        const carriedCount = (node.bodies?.[0].outputs.length ?? 0) - node.outputs.length;
        const invariant = entered.map((value, i) => ((node.attrs.isConstant as boolean[])[i] ? value : DEAD));
        const exited = node.outputs.map(() => DEAD);
        let inputs = entered.concat(new Array(carriedCount).fill(DEAD));
        return repeat(device, exited, run, async () => {
          const outputs = await first(inputs, run);
          for (const [i, output] of outputs.slice(carriedCount).entries())
            if (output !== DEAD) exited[i] = output;
          const carried = outputs.slice(0, carriedCount);
          inputs = invariant.concat(carried);
          return carried.every((value) => value === DEAD) ? exited : undefined;
        });
      };
    default:
      return (inputs, outer) => {
        const [state, run] = [[...inputs], oneCallDeeper(outer)];
        return repeat(device, state, run, async () => {
          if (!(await holds((await first(state, run))[0]))) return state;
          Object.assign(state, await second(state, run));
          return undefined;
        });
      };
  }
}
