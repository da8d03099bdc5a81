// Families whose ops share a few rules, chosen by a pattern of the name. That is smaller in a bundle than a row per op.
import type { OpTable } from '@tensorweave/op-defs';
import { scalarShapes } from './common.js';
import type { ShapeFunction, ShapeTable } from './shape-function.js';

/** For each op of a family, the first rule whose pattern fits its name. The outputs of the other ops are scalars. */
export function byName(
  ops: OpTable,
  rules: readonly (readonly [RegExp, ShapeFunction<never>])[],
): ShapeTable {
  return Object.fromEntries(
    Object.keys(ops).map((op) => [op, rules.find(([pattern]) => pattern.test(op))?.[1] ?? scalarShapes]),
  );
}
