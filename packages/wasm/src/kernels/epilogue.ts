// The elementwise work that a matrix product or a window does on its results while they are still in registers.

import { type PackedStep, type View, viewsOf } from '@tensorweave/compiler';
import type { Int, IntLike, Vec } from '../assembler/instructions.js';
import { evaluator, type Formula, formulaOf } from './formula.js';
import { advanced, type KernelBuilder } from './kernel-builder.js';
import { type Lanes, loadLanes, type StrideKind, storeLanes, strideBytes, strideKind } from './lanes.js';

export interface EpilogueSpec {
  readonly formula: Formula;
  /** For each operand, its strides along the last two axes, which are a tile's rows and columns. */
  readonly operands: readonly { readonly variesByRow: boolean; readonly column: StrideKind }[];
}

export interface EpilogueArgs {
  readonly operands: readonly View[];
}

export function epilogueSpec(step: PackedStep): EpilogueSpec {
  const [row, column] = [step.dims.length - 2, step.dims.length - 1];
  return {
    formula: formulaOf(step),
    operands: viewsOf(step).map(({ strides }) => ({
      variesByRow: strides[row] !== 0,
      column: strideKind(step.dims[column] === 1 ? 0 : strides[column]),
    })),
  };
}

export class Epilogue<Args extends EpilogueArgs> {
  readonly #k: KernelBuilder<Args>;
  readonly #formula: Formula;
  readonly #operands: readonly {
    readonly origin: Int;
    readonly rowStep: IntLike;
    readonly columnStep: IntLike;
  }[];

  /** `outer` has the indices along all axes but the last two. */
  constructor(k: KernelBuilder<Args>, spec: EpilogueSpec, outer: readonly Int[]) {
    this.#k = k;
    this.#formula = spec.formula;
    this.#operands = spec.operands.map(({ variesByRow, column }, operand) => {
      const view = ({ operands }: EpilogueArgs): View => operands[operand];
      return {
        origin: k.let(k.addressOf(view, outer)),
        rowStep: variesByRow ? k.stride(view, -2) : 0,
        columnStep: strideBytes(column, () => k.stride(view, -1)),
      };
    });
  }

  /** Finishes and stores the first `columns` columns of `tile`, a list of rows of vectors, at `[row, column]`. */
  store(tile: readonly (readonly Vec[])[], row: Int, column: Int, columns: number): void {
    const k = this.#k;
    const operands = this.#operands;
    const pointers = operands.map(({ origin, rowStep, columnStep }) =>
      k.let(advanced(advanced(origin, row, rowStep), column, columnStep)),
    );
    const rowSteps = operands.map(({ rowStep }) => (typeof rowStep === 'number' ? rowStep : k.let(rowStep)));
    // Vector by vector, what is the same for every row: a bias, say.
    const shared: Vec[][] = tile[0].map(() => []);

    for (const vectors of tile) {
      for (const [vector, result] of vectors.slice(0, Math.ceil(columns / k.lanes)).entries()) {
        const first = vector * k.lanes;
        const count = Math.min(k.lanes, columns - first);
        const lanes = (operand: number): Lanes => ({
          address: pointers[operand],
          step: operands[operand].columnStep,
          first,
          count,
        });
        const load = (operand: number): Vec => {
          const value = shared[vector][operand] ?? k.let(loadLanes(lanes(operand)));
          if (rowSteps[operand] === 0) shared[vector][operand] = value;
          return value;
        };
        const evaluate = evaluator(k, this.#formula, ({ name, value }) =>
          name === 'result' ? result : name === 'load' ? load(value as number) : undefined,
        );
        storeLanes(k, lanes(0), evaluate(this.#formula.stored[0]));
      }
      for (const [operand, pointer] of pointers.entries()) k.increment(pointer, rowSteps[operand]);
    }
  }
}
