// What an op's signature says, and the plain values that its attrs take.
import type { DType, GraphDType, Tensor, TensorShape } from '@tensorweave/tensor';

/** Names a function of the graph's library, with the attrs that instantiate it. */
export interface FunctionRef {
  readonly name: string;
  readonly attrs: Attrs;
}

/** An int is a number, and a bigint only beyond 2^53. A type is its dtype's name. */
export type AttrScalar = string | number | bigint | boolean | TensorShape | Tensor | FunctionRef;
export type AttrValue = AttrScalar | readonly AttrScalar[];
export type Attrs = Readonly<Record<string, AttrValue>>;

/** Attrs as people write them: a shape may be its dims, and a function its name. `undefined` is left out. */
export type AttrsLike = Readonly<Record<string, unknown>>;

export type AttrKind = 'string' | 'int' | 'float' | 'bool' | 'type' | 'shape' | 'tensor' | 'func';

export interface AttrDef {
  readonly name: string;
  readonly kind: AttrKind;
  readonly isList: boolean;
  readonly default?: AttrValue;
  /** The dtypes or strings that it may take. */
  readonly allowed?: readonly string[];
  /** The least value of an int, or the least length of a list. */
  readonly minimum?: number;
}

/** An input or output. Exactly one of `dtype`, `typeAttr` and `typeListAttr` gives its type. */
export interface ArgDef {
  readonly name: string;
  readonly dtype?: DType;
  readonly typeAttr?: string;
  /** The arg is a list of tensors, whose dtypes this attr lists. */
  readonly typeListAttr?: string;
  /** The arg is a list of tensors of one dtype, whose length this attr gives. */
  readonly numberAttr?: string;
  /** The arg is a TF1 variable itself, not its value. */
  readonly isRef: boolean;
}

export interface OpDef {
  readonly name: string;
  readonly inputs: readonly ArgDef[];
  readonly outputs: readonly ArgDef[];
  readonly attrs: readonly AttrDef[];
  /** Whether two runs with the same inputs may differ, or a run has an effect. */
  readonly isStateful: boolean;
  /** The op of TensorFlow's whose meaning it has. See `standardTypeOf`. */
  readonly standardType?: string | undefined;
  /** Of an op from `defineOps`. */
  readonly rules?: OpRules | undefined;
}

/** What an op does in code, where a TensorFlow signature cannot say it. */
export interface OpRules {
  /** Takes the place of `resolveAttrs`. */
  resolveAttrs(inputDTypes: readonly GraphDType[], given: AttrsLike): Attrs;
}

/** How many tensors an arg stands for. */
export function argLength(arg: ArgDef, attrs: Attrs): number {
  if (arg.numberAttr) return attrs[arg.numberAttr] as number;
  return arg.typeListAttr ? (attrs[arg.typeListAttr] as DType[]).length : 1;
}

/** The dtype of each tensor in an op's inputs or outputs, given its resolved attrs. */
export function argDTypes(args: readonly ArgDef[], attrs: Attrs): GraphDType[] {
  const dtypes: GraphDType[] = [];
  for (const arg of args) {
    for (let i = 0, length = argLength(arg, attrs); i < length; i++) {
      const dtype = (
        arg.typeListAttr
          ? (attrs[arg.typeListAttr] as DType[])[i]
          : arg.typeAttr
            ? attrs[arg.typeAttr]
            : arg.dtype
      ) as DType | 'unknown';
      dtypes.push(arg.isRef && dtype !== 'unknown' ? `${dtype}_ref` : dtype);
    }
  }
  return dtypes;
}
