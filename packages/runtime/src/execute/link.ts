// Joins steps into one computation, giving each value a slot that is reused once nothing reads it.
import type { Tensor } from '@tensorweave/tensor';
import type { Value } from '../program.js';
import type { Computation } from './run.js';

export interface PlanStep {
  readonly inputs: readonly Value[];
  readonly outputs: readonly Value[];
  readonly compute: Computation;
}

/** A slot's number, or a constant. */
type Operand = number | Tensor;

interface LinkedStep {
  readonly operands: readonly Operand[];
  readonly targets: readonly number[];
  readonly compute: Computation;
}

export function gather(operands: readonly Operand[], slots: readonly Tensor[]): Tensor[] {
  const tensors = new Array<Tensor>(operands.length);
  for (let i = 0; i < operands.length; i++) {
    const operand = operands[i];
    tensors[i] = typeof operand === 'number' ? slots[operand] : operand;
  }
  return tensors;
}

export function link(
  inputs: readonly Value[],
  steps: readonly PlanStep[],
  outputs: readonly Value[],
): Computation {
  return runner(...assignSlots(inputs, steps, outputs));
}

/** The inputs have the first slots. */
export function assignSlots(
  inputs: readonly Value[],
  steps: readonly PlanStep[],
  outputs: readonly Value[],
): [steps: LinkedStep[], results: Operand[], slotCount: number] {
  const lastReader = new Map<Value, PlanStep | undefined>();
  for (const step of steps) for (const input of step.inputs) lastReader.set(input, step);
  for (const output of outputs) lastReader.set(output, undefined);

  const slotOf = new Map(inputs.map((input, slot) => [input, slot]));
  const operand = (value: Value): Operand => value.constant ?? (slotOf.get(value) as number);
  const free: number[] = [];
  let slotCount = inputs.length;

  const linked = steps.map((step): LinkedStep => {
    const operands = step.inputs.map(operand);
    for (const input of step.inputs) {
      if (input.constant || lastReader.get(input) !== step) continue;
      free.push(slotOf.get(input) as number);
      lastReader.delete(input);
    }
    const targets = step.outputs.map(() => free.pop() ?? slotCount++);
    for (const [i, output] of step.outputs.entries()) {
      if (lastReader.has(output)) slotOf.set(output, targets[i]);
      else free.push(targets[i]);
    }
    return { operands, targets, compute: step.compute };
  });
  return [linked, outputs.map(operand), slotCount];
}

/** A function of its own, so that the closure keeps none of the linker's tables alive. */
function runner(steps: readonly LinkedStep[], results: readonly Operand[], slotCount: number): Computation {
  return (inputs, run) => {
    const slots = new Array<Tensor>(slotCount);
    for (let i = 0; i < inputs.length; i++) slots[i] = inputs[i];
    for (let s = 0; s < steps.length; s++) {
      run.checkDeadline?.();
      const { operands, targets, compute } = steps[s];
      const outputs = compute(gather(operands, slots), run);
      for (let i = 0; i < targets.length; i++) slots[targets[i]] = outputs[i];
    }
    return gather(results, slots);
  };
}
