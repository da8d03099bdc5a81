// Which variables a program's plans must read on each run, since they were wrongly taken for constants before.
import type { VariableResource } from '@tensorweave/kernels';

/** A variable, or the index of the input that is its handle. A plan does not keep the latter kind alive. */
export type VariableSource = VariableResource | number;

export class ChangingVariables {
  private readonly inputs = new Set<number>();
  private readonly variables = new WeakSet<VariableResource>();

  set(source: VariableSource, isChanging: boolean): void {
    const method = isChanging ? 'add' : 'delete';
    if (typeof source === 'number') this.inputs[method](source);
    else this.variables[method](source);
  }

  has(source: VariableSource): boolean {
    return typeof source === 'number' ? this.inputs.has(source) : this.variables.has(source);
  }
}
