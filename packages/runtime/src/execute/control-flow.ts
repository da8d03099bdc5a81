// Runs calls, conditionals and loops, given a way to run each of their bodies.
import { invalidArgument, isComplex, type Tensor } from '@tensorweave/tensor';
import { nodeError } from '../errors.js';
import { CALL, DEAD, FRAME, LATER_STAGE, type Node } from '../program.js';
import { type Computation, oneCallDeeper, type Run } from './run.js';

/** TensorFlow's truth: a scalar that is not zero or empty, or any other tensor that has elements. */
export function isTrue({ rank, size, dtype, values }: Tensor): boolean {
  if (rank > 0) return size > 0;
  if (dtype === 'string') return (values[0] as Uint8Array).length > 0;
  return Number(values[0]) !== 0 || (isComplex(dtype) && values[1] !== 0);
}

/** The value of a node's input that must be a scalar. */
export function scalarInput(node: Node, inputs: readonly Tensor[], index: number, what: string): number {
  const { rank, shape, values } = inputs[index];
  if (rank === 0) return values[0] as number;
  throw nodeError(node, inputs, invalidArgument(`${what} must be a scalar, got shape ${shape}`));
}

function whileLoop(
  test: Computation,
  body: Computation,
  start: readonly Tensor[],
  run: Run,
): readonly Tensor[] {
  let state = start;
  while (isTrue(test(state, run)[0])) {
    run.checkDeadline?.();
    state = body(state, run);
  }
  return state;
}

/** Runs a TF1 loop until no NextIteration is live. Each result is the value of its Exit when that was live. */
function frame(
  node: Node,
  iteration: Computation,
  carriedCount: number,
  entered: readonly Tensor[],
  run: Run,
): Tensor[] {
  const isConstant = node.attrs.isConstant as readonly boolean[];
  const invariant = entered.map((value, i) => (isConstant[i] ? value : DEAD));
  const results = node.outputs.map(() => DEAD);
  let inputs = [...entered, ...new Array<Tensor>(carriedCount).fill(DEAD)];
  for (;;) {
    const outputs = iteration(inputs, run);
    for (let i = 0; i < results.length; i++)
      if (outputs[carriedCount + i] !== DEAD) results[i] = outputs[carriedCount + i];
    const carried = outputs.slice(0, carriedCount);
    if (carried.every((value) => value === DEAD)) return results;
    run.checkDeadline?.();
    inputs = invariant.concat(carried);
  }
}

/** `bodies` runs each of `node.bodies`. */
export function controlFlow(node: Node, bodies: readonly Computation[]): Computation {
  const [first, second] = bodies;
  switch (node.op) {
    case LATER_STAGE:
      return first;
    case CALL:
      return (inputs, run) => first(inputs, oneCallDeeper(run));
    case 'If':
      return ([condition, ...args], run) => (isTrue(condition) ? first : second)(args, oneCallDeeper(run));
    case 'Case':
      return (inputs, run) => {
        // An index out of range picks the last branch.
        const branch = bodies[scalarInput(node, inputs, 0, 'the branch index')] ?? bodies[bodies.length - 1];
        return branch(inputs.slice(1), oneCallDeeper(run));
      };
    case FRAME: {
      const carriedCount = (node.bodies?.[0].outputs.length ?? 0) - node.outputs.length;
      return (inputs, run) => frame(node, first, carriedCount, inputs, run);
    }
    default:
      return (inputs, run) => whileLoop(first, second, inputs, oneCallDeeper(run));
  }
}
