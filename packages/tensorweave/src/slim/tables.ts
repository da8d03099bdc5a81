// What an op family consists of.
import type { KernelTable } from '@tensorweave/kernels';
import type { OpTable } from '@tensorweave/op-defs';
import type { ShapeTable } from '@tensorweave/shape-registry';

export interface OpTables {
  readonly signatures: OpTable;
  readonly shapes?: ShapeTable;
  readonly kernels?: KernelTable;
}

export type FamilyLoader = () => Promise<OpTables>;
