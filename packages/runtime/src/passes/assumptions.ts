// A plan's guards: what it assumes about its inputs and the variables that it reads. They are checked before each run.
import type { VariableResource } from '@tensorweave/kernels';
import { type DType, sameDims, type Tensor } from '@tensorweave/tensor';
import { DEAD, type Value } from '../program.js';
import type { ChangingVariables } from './promote-variables.js';

/** A variable, or the index of the input that is its handle. A plan does not keep the latter kind alive. */
export type VariableSource = VariableResource | number;

interface InputAssumption {
  readonly dtype: DType;
  readonly dims: readonly number[];
  readonly isDead: boolean;
  /** For the predicate of a Switch: its one element. */
  readonly element: unknown;
}

interface VariableAssumption {
  readonly source: VariableSource;
  readonly dtype: DType;
  readonly dims: readonly number[];
  /** Set when the plan holds the variable's value as a constant. */
  readonly value: Tensor | undefined;
}

const variableAt = (source: VariableSource, inputs: readonly Tensor[]): VariableResource =>
  typeof source === 'number' ? (inputs[source].values[0] as VariableResource) : source;

export class Assumptions {
  private readonly inputs: readonly InputAssumption[];
  private readonly variables: VariableAssumption[] = [];
  /** Handles that must all lead to different variables, and pairs that must lead to the same one. */
  private readonly distinct: VariableSource[] = [];
  private readonly same: [VariableSource, VariableSource][] = [];
  private hasHandleInputs = false;

  constructor(inputs: readonly Value[], sample: readonly Tensor[]) {
    this.inputs = inputs.map(({ constant }, i) => {
      const { dtype, dims, size, values } = sample[i];
      const isPredicate = constant !== undefined && dtype === 'bool' && size === 1;
      return { dtype, dims, isDead: constant === DEAD, element: isPredicate ? values[0] : undefined };
    });
  }

  /** `source` is the variable that `earlier` is, or with no `earlier`, one not met before. */
  assumeIdentity(source: VariableSource, earlier?: VariableSource): void {
    if (earlier === undefined) this.distinct.push(source);
    else if (earlier !== source) this.same.push([source, earlier]);
    this.hasHandleInputs ||= typeof source === 'number';
  }

  /** The variable holds a tensor of these dims or, if `isConstant`, this very one. */
  assumeContent(source: VariableSource, value: Tensor, isConstant: boolean): void {
    this.variables.push({
      source,
      dtype: value.dtype,
      dims: value.dims,
      value: isConstant ? value : undefined,
    });
  }

  holdFor(inputs: readonly Tensor[]): boolean {
    if (!this.inputsFit(inputs)) return false;
    for (const { source, dtype, dims, value } of this.variables) {
      const current = variableAt(source, inputs).value;
      if (value ? current !== value : current?.dtype !== dtype || !sameDims(current.dims, dims)) return false;
    }
    return !this.hasHandleInputs || this.identitiesFit(inputs);
  }

  /** Adds to `changing` each variable that was taken for a constant and is not. True if there was one: the plan is stale. */
  noteChangedVariables(inputs: readonly Tensor[], changing: ChangingVariables): boolean {
    const canLook = this.inputsFit(inputs);
    const changed = this.variables.filter(
      ({ source, value }) =>
        value && (canLook || typeof source !== 'number') && variableAt(source, inputs).value !== value,
    );
    for (const { source } of changed) changing.add(source);
    return changed.length > 0;
  }

  private inputsFit(inputs: readonly Tensor[]): boolean {
    for (let i = 0; i < this.inputs.length; i++) {
      const { dtype, dims, isDead, element } = this.inputs[i];
      const input = inputs[i];
      if (input.dtype !== dtype || (input === DEAD) !== isDead || !sameDims(input.dims, dims)) return false;
      if (element !== undefined && input.values[0] !== element) return false;
    }
    return true;
  }

  private identitiesFit(inputs: readonly Tensor[]): boolean {
    if (this.same.some(([a, b]) => variableAt(a, inputs) !== variableAt(b, inputs))) return false;
    return (
      this.distinct.length < 2 ||
      new Set(this.distinct.map((source) => variableAt(source, inputs))).size === this.distinct.length
    );
  }
}

export const NO_ASSUMPTIONS = new Assumptions([], []);
