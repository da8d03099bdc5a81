// Tracing with an op set of one's own, which may lack the ops that give a trace its structure, or use their names.
import { Graph, type GraphOptions } from '@tensorweave/graph-core';
import { type OpDef, type OpRegistry, standardOps, withMeaningOf } from '@tensorweave/op-defs';
import { invalidArgument } from '@tensorweave/tensor';

const STRUCTURAL_OPS = [
  'Placeholder',
  'Const',
  'Identity',
  'PartitionedCall',
  'StatefulPartitionedCall',
  'If',
  'StatelessIf',
  'While',
  'StatelessWhile',
] as const;

const aliasOf = (type: string): string => `tf::${type}`;

function hasStandardOp(ops: OpRegistry, type: string): boolean {
  const def = ops.get(type);
  return def?.standardType === type && !def.rules;
}

/** What one of the structural ops is called among `ops`, or among those that `forTracing` makes of them. */
export function structuralOp(ops: OpRegistry = standardOps, type: string): string {
  return hasStandardOp(ops, type) ? type : aliasOf(type);
}

/** The op for constants. A hand-built graph has no aliases, but may have an op with that role. */
export function constantOp(ops: OpRegistry): string {
  const type = structuralOp(ops, 'Const');
  return ops.has(type) ? type : (ops.list().find((name) => ops.get(name)?.standardType === 'Const') ?? type);
}

const extended = new WeakMap<GraphOptions, GraphOptions>();

/** An op set with aliases, such as `tf::Const`, for the structural ops that it lacks. */
export function forTracing(options: GraphOptions | undefined): GraphOptions {
  if (!options?.ops) return options ?? {};
  const result = extended.get(options) ?? withAliases(options.ops, options);
  extended.set(options, result);
  return result;
}

function withAliases(given: OpRegistry, options: GraphOptions): GraphOptions {
  if (typeof given.extend !== 'function') throw invalidArgument('"ops" must be an OpRegistry');
  const missing = STRUCTURAL_OPS.filter((type) => !given.has(structuralOp(given, type)));
  if (missing.length === 0) return options;
  const ops = given.extend();
  const standardShapes = new Graph().shapes;
  const shapes = (options.shapes ?? standardShapes).extend();
  for (const type of missing) {
    const name = aliasOf(type);
    ops.register(withMeaningOf(type, { ...(standardOps.get(type) as OpDef), name }));
    shapes.register(name, standardShapes.lookup(type), { replace: true });
  }
  return { ...options, ops, shapes };
}
