// An op set of one's own: each op's signature, shape function and rule for constants, in one entry.
import { OpRegistry } from '@tensorweave/op-defs';
import { BareShapeRegistry, type ShapeRegistry, unknownShapes } from '@tensorweave/shape-registry';
import { describe, errorAt, invalidArgument } from '@tensorweave/tensor';
import type { Entry, OpEntry } from './entry.js';
import { roleOf } from './roles.js';
import { checkKeys, signatureOf } from './signature.js';

/** The options of a graph, an import or a context. */
export interface OpSet {
  readonly ops: OpRegistry;
  readonly shapes: ShapeRegistry;
}

/**
 * Gives the registries of a graph, an import or a context that has these ops: alone, or on top of `base`. Nothing
 * of TensorFlow's applies to them, whatever they are called.
 *
 * @example new BareGraph(defineOps({ 'aten::relu': { inputs: ['x'], shape: (c) => [c.input(0)] } }))
 */
export function defineOps<const Specs>(
  entries: { readonly [Op in keyof Specs]: OpEntry<Specs[Op]> },
  base?: OpSet,
): OpSet {
  checkKeys(entries, 'the ops');
  if (base !== undefined && ![base?.ops, base?.shapes].every((one) => typeof one?.extend === 'function'))
    throw invalidArgument(`the base must be { ops, shapes }, got ${describe(base)}`);
  const ops = base?.ops.extend() ?? new OpRegistry();
  const shapes = base?.shapes.extend() ?? new BareShapeRegistry();
  for (const [name, entry] of Object.entries(entries as Record<string, Entry>)) {
    try {
      ops.register(signatureOf(name, entry), { replace: true });
      const shape = entry.shape ?? roleOf(entry)?.shape ?? (shapes.has(name) ? unknownShapes : undefined);
      if (shape) shapes.register<string>(name, shape, { replace: true });
    } catch (cause) {
      throw errorAt(`op "${name}"`, cause, { fallback: 'INVALID_ARGUMENT' });
    }
  }
  return { ops, shapes };
}
