// Fetches the op families that some ops belong to.
import { FAMILIES } from './common.generated.js';
import type { FamilyLoader, OpTables } from './tables.js';

/** The planner itself makes constants and identities. */
const ALWAYS_NEEDED = 'Const';

const loaderIn = (index: typeof FAMILIES, op: string): FamilyLoader | undefined =>
  index.find(([names]) => ` ${names} `.includes(` ${op} `))?.[1];

/** The index of the rarer ops is 4 kB, so it too is fetched on demand. An op in neither index has no kernel. */
async function loadFamilyOf(op: string): Promise<OpTables> {
  const common = loaderIn(FAMILIES, op);
  if (common) return common();
  const rest = await import('./rest.generated.js');
  return (loaderIn(rest.FAMILIES, op) ?? rest.loadOtherOps)();
}

/** The families' tables, joined. */
export async function loadFamiliesOf(ops: Iterable<string>): Promise<Required<OpTables>> {
  const families = new Set(await Promise.all([...new Set([ALWAYS_NEEDED, ...ops])].map(loadFamilyOf)));
  const joined = <Key extends keyof OpTables>(key: Key): Required<OpTables>[Key] =>
    Object.assign({}, ...[...families].map((family) => family[key]));
  return { signatures: joined('signatures'), shapes: joined('shapes'), kernels: joined('kernels') };
}
