// The training ops. Each algorithm has up to four: for resource or TF1 variables, with a dense or a sparse gradient.
import { optimizersOps } from '../families/optimizers.js';
import { parseRow } from '../signature.js';

const ALGORITHMS = [
  'AdaMax',
  'Adadelta',
  'Adagrad',
  'AdagradDA',
  'AdagradV2',
  'Adam',
  'AdamWithAmsgrad',
  'AddSign',
  'CenteredRMSProp',
  'Ftrl',
  'FtrlV2',
  'GradientDescent',
  'KerasMomentum',
  'Momentum',
  'PowerSign',
  'ProximalAdagrad',
  'ProximalGradientDescent',
  'RMSProp',
] as const;

export type OptimizerAlgorithm = (typeof ALGORITHMS)[number];

/** Which input of a training op is which. */
export interface OptimizerInputs {
  /** The first inputs are the variable and then its slots, such as Adam's moments. */
  readonly variableCount: number;
  /** Whether they are TF1 references, of which the first is also the op's output. */
  readonly takesRefs: boolean;
  readonly gradient: number;
  /** For a sparse gradient: the input that says which rows it is for. */
  readonly indices: number | undefined;
  /** The others, by name. */
  readonly scalars: readonly (readonly [name: string, index: number])[];
}

function inputsOf(op: string): OptimizerInputs {
  const args = parseRow(optimizersOps, op).inputs;
  const variableCount = args.filter(({ isRef, dtype }) => isRef || dtype === 'resource').length;
  const gradient = args.findIndex(({ name }) => name === 'grad' || name === 'delta');
  const indices = op.includes('Sparse') ? gradient + 1 : undefined;
  const scalars = args
    .map(({ name }, index) => [name, index] as const)
    .filter(([, index]) => index >= variableCount && index !== gradient && index !== indices);
  return { variableCount, takesRefs: args[0].isRef, gradient, indices, scalars };
}

/** A table with an entry for every training op. `inputs` reads the op's signature when first called. */
export function optimizerTable<Entry>(
  entry: (algorithm: OptimizerAlgorithm, inputs: () => OptimizerInputs) => Entry,
): Record<string, Entry> {
  const table: Record<string, Entry> = {};
  for (const algorithm of ALGORITHMS) {
    for (const form of ['Apply', 'SparseApply', 'ResourceApply', 'ResourceSparseApply']) {
      const op = form + algorithm;
      let inputs: OptimizerInputs | undefined;
      if (op in optimizersOps) table[op] = entry(algorithm, () => (inputs ??= inputsOf(op)));
    }
  }
  return table;
}
