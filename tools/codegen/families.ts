// The op families. An op belongs to the family that has its shape function, or else to `other`.
import * as shapeTables from '../../packages/shape-registry/src/families.js';

export interface Family {
  /** As in a subpath: `array-layout`. */
  readonly name: string;
  /** As in an export: `arrayLayout`, of `arrayLayoutOps`, `arrayLayoutShapes` and `arrayLayoutKernels`. */
  readonly prefix: string;
  readonly ops: readonly string[];
}

export const FAMILIES: readonly Family[] = Object.entries(shapeTables).map(([exported, table]) => {
  const prefix = exported.replace(/Shapes$/, '');
  const name = prefix.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  return { name, prefix, ops: Object.keys(table).sort() };
});

export const familyOf = (op: string): string => FAMILIES.find(({ ops }) => ops.includes(op))?.name ?? 'other';
