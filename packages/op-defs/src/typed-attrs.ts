// The types of attrs as people write them, for the strict forms of `createOp`, `executeOp` and `infer`.
import type { ShapeLike, TensorShape } from '@tensorweave/tensor';
import type { OpAttrs, OpName } from './attrs.generated.js';
import type { FunctionRef } from './op-def.js';

type Like<Value> = Value extends readonly (infer Item)[]
  ? readonly Like<Item>[]
  : Value extends TensorShape
    ? ShapeLike
    : Value extends FunctionRef
      ? string | { readonly name: string; readonly attrs?: FunctionRef['attrs'] }
      : string extends Value
        ? string | Uint8Array
        : Value;

/** The attrs that may be given to one of TensorFlow's ops: those of its signature, and any that start with `_`. */
export type OpAttrsLike<Op extends OpName> = {
  readonly [Name in keyof OpAttrs[Op]]?: Like<OpAttrs[Op][Name]> | undefined;
} & { readonly [name: `_${string}`]: unknown };
