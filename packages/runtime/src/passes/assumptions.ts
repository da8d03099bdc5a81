// A plan's guards: what it assumes about its inputs and the variables that it reads. They are checked before each run.
import { sparseRowsOf, type VariableResource } from '@tensorweave/kernels';
import { type DType, sameDims, type Tensor } from '@tensorweave/tensor';
import { DEAD, type Value } from '../program.js';
import type { ChangingVariables, VariableSource } from './changing-variables.js';

interface InputAssumption {
  readonly dtype: DType;
  readonly dims: readonly number[];
  readonly isDead: boolean;
  readonly isSparse: boolean;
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

/** A variable that the plan reads on each run only because it has changed before. */
interface Watch {
  readonly source: VariableSource;
  serial: number;
  /** In how many of the plan's runs it has held the same tensor, and after how many it is tried as a constant again. */
  quietRuns: number;
  patience: number;
}

/** Patience doubles with each try, so a variable that keeps changing costs at most one plan in so many runs. */
const PATIENCE = { first: 16, most: 256 };

const variableAt = (source: VariableSource, inputs: readonly Tensor[]): VariableResource =>
  typeof source === 'number' ? (inputs[source].values[0] as VariableResource) : source;

export class Assumptions {
  private readonly inputs: readonly InputAssumption[];
  private readonly variables: VariableAssumption[] = [];
  /** Handles that must all lead to different variables, and pairs that must lead to the same one. */
  private readonly distinct: VariableSource[] = [];
  private readonly same: [VariableSource, VariableSource][] = [];
  private hasHandleInputs = false;
  private readonly watches: Watch[] = [];
  private lastRun = -1;

  constructor(inputs: readonly Value[], sample: readonly Tensor[]) {
    this.inputs = inputs.map(({ constant, isSparse }, i) => {
      const { dtype, dims, size, values } = sample[i];
      const isPredicate = constant !== undefined && dtype === 'bool' && size === 1;
      return {
        dtype,
        dims,
        isDead: constant === DEAD,
        isSparse,
        element: isPredicate ? values[0] : undefined,
      };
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

  watch(source: VariableSource): void {
    this.watches.push({ source, serial: 0, quietRuns: 0, patience: PATIENCE.first });
  }

  /**
   * Takes out of `changing` each variable that has stayed the same for a while. True if there was one: a better plan
   * can be made. The iterations of a loop count once, since they have the same `runNumber`.
   */
  noteSettledVariables(inputs: readonly Tensor[], changing: ChangingVariables, runNumber: number): boolean {
    if (this.watches.length === 0 || runNumber === this.lastRun) return false;
    this.lastRun = runNumber;
    let hasSettled = false;
    for (const watch of this.watches) {
      const { serial } = variableAt(watch.source, inputs);
      watch.quietRuns = serial === watch.serial ? watch.quietRuns + 1 : 0;
      watch.serial = serial;
      if (watch.quietRuns < watch.patience) continue;
      watch.quietRuns = 0;
      watch.patience = Math.min(2 * watch.patience, PATIENCE.most);
      changing.set(watch.source, false);
      hasSettled = true;
    }
    return hasSettled;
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
    const fit = this.inputsFit(inputs);
    const changed = this.variables.filter(({ source, dims, value }) => {
      const current = variableAt(source, inputs)?.value;
      // Among other inputs, a handle that leads to other dims is taken to be another variable.
      const isOurs = fit || typeof source !== 'number' || (current && sameDims(current.dims, dims));
      return value && current !== value && isOurs;
    });
    for (const { source } of changed) changing.set(source, true);
    return changed.length > 0;
  }

  private inputsFit(inputs: readonly Tensor[]): boolean {
    for (let i = 0; i < this.inputs.length; i++) {
      const { dtype, dims, isDead, isSparse, element } = this.inputs[i];
      const input = inputs[i];
      if (input.dtype !== dtype || (input === DEAD) !== isDead || !sameDims(input.dims, dims)) return false;
      if (isSparse !== (sparseRowsOf(input) !== undefined)) return false;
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
