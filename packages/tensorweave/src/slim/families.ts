// Fetches the op families that some ops belong to.
import type { KernelTable } from '@tensorweave/kernels';
import type { OpTable } from '@tensorweave/op-defs';
import type { ShapeTable } from '@tensorweave/shape-registry';
import { FAMILIES, loadOtherOps } from './index.generated.js';

export interface OpTables {
  readonly signatures: OpTable;
  readonly shapes?: ShapeTable;
  readonly kernels?: KernelTable;
}

/** The planner itself makes constants and identities. */
const ALWAYS_NEEDED = 'Const';

/** The families' tables, joined. An op that the index lacks has no kernel, and at most a signature and a shape function. */
export async function loadFamiliesOf(ops: Iterable<string>): Promise<Required<OpTables>> {
  const loaders = new Set(
    [...new Set([ALWAYS_NEEDED, ...ops])].map(
      (op) => FAMILIES.find(([names]) => ` ${names} `.includes(` ${op} `))?.[1] ?? loadOtherOps,
    ),
  );
  const families: OpTables[] = await Promise.all([...loaders].map((load) => load()));
  const joined = <Key extends keyof OpTables>(key: Key): Required<OpTables>[Key] =>
    Object.assign({}, ...families.map((family) => family[key]));
  return { signatures: joined('signatures'), shapes: joined('shapes'), kernels: joined('kernels') };
}
