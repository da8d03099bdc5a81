// Which ops mean what TensorFlow's do. Meaning belongs to an op's entry in its registry, and never to its name.
import type { OpDef } from './op-def.js';

/** An op as a graph or a context has it. Only an imported op may have no signature. */
export interface TypedOp {
  readonly type: string;
  readonly def: OpDef | undefined;
}

/**
 * The op of TensorFlow's whose meaning this one has: `Const` for TensorFlow's `Const`, and for an op of one's own
 * with the role `'constant'`. Undefined for any other op of one's own, whatever it is called.
 */
export function standardTypeOf({ type, def }: TypedOp): string | undefined {
  return def ? def.standardType : type;
}

/** Whether the op is TensorFlow's op of that name, attrs and all. One with no signature came from a file of TensorFlow's. */
export function isStandardOp({ type, def }: TypedOp): boolean {
  return !def || (def.standardType === type && !def.rules);
}

/** A signature with the meaning of one of TensorFlow's ops. A copy that is made by spreading it does not keep that. */
export function withMeaningOf(standardType: string | undefined, def: OpDef): OpDef {
  return Object.defineProperty({ ...def }, 'standardType', { value: standardType, enumerable: false });
}
