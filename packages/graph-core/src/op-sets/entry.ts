// What `defineOps` is told of an op, and the types that its rules get from that.
import type { AttrDef, AttrKind, Attrs, FunctionRef } from '@tensorweave/op-defs';
import type { InferenceContext, ShapeFunction } from '@tensorweave/shape-registry';
import type { DType, GraphDType, Tensor, TensorShape, TensorValue } from '@tensorweave/tensor';

interface AttrTypes {
  string: string;
  int: number;
  float: number;
  bool: boolean;
  type: DType;
  shape: TensorShape;
  tensor: Tensor;
  func: FunctionRef;
}

type AttrType = AttrKind | `${AttrKind}[]`;

/** `'int'`, `'int[]'` for a list, `'int?'` for one that may be left out; or an object, to add a default or limits. */
export type AttrSpec =
  | AttrType
  | `${AttrType}?`
  | ({ readonly type: AttrType; readonly default?: unknown } & Pick<AttrDef, 'allowed' | 'minimum'>);

type ValueOf<Spec> = Spec extends { type: 'string'; allowed: readonly (infer Choice)[] }
  ? Choice
  : Spec extends { type: infer Type }
    ? ValueOf<Type>
    : Spec extends `${infer Type}?`
      ? ValueOf<Type> | undefined
      : Spec extends `${infer Kind}[]`
        ? readonly ValueOf<Kind>[]
        : AttrTypes[Spec & AttrKind];

/** The attrs that an entry's rules see. */
export type AttrsOf<Specs> = { readonly [Name in keyof Specs]: ValueOf<Specs[Name]> };

/** What is known of an output: all of it, the elements of a vector with null for each that is unknown, or nothing. */
export type KnownOutput = Tensor | TensorValue | readonly (number | null)[] | null | undefined;

export interface OpEntry<Specs = Readonly<Record<string, AttrSpec>>> {
  /** Their names. The last may be optional, as `'bias?'` is, or end in a list, as `'...parts'` is. */
  readonly inputs?: readonly string[];
  /** Default: one. The last may be a list, which is as long as `dtype` says. */
  readonly outputs?: readonly string[];
  readonly attrs?: Specs & Readonly<Record<string, AttrSpec>>;
  /** Of all outputs, or of each. Default: the attr `dtype`, or a constant's, or the first input's, or float32. */
  readonly dtype?:
    | DType
    | ((c: {
        readonly attrs: AttrsOf<Specs>;
        readonly inputs: readonly DType[];
      }) => DType | readonly DType[]);
  /** Default: what the role implies, or else unknown shapes. */
  readonly shape?: ShapeFunction<AttrsOf<Specs>>;
  /** What is known of each output before the graph runs, for other shape functions and `tryEvaluateConstant`. */
  readonly value?: (c: InferenceContext<AttrsOf<Specs>>) => readonly KnownOutput[] | undefined;
  /**
   * A `parameter` is fed, a `constant` gives its tensor attr `value`, an `identity` gives its input, and a `call` runs
   * its func attr `f`. None of them needs a kernel.
   */
  readonly role?: 'parameter' | 'constant' | 'identity' | 'call';
  /** Whether it has an effect, or may give different results for the same inputs. */
  readonly stateful?: boolean;
}

/** An entry, whatever its attrs. */
export type Entry = Omit<OpEntry, 'dtype' | 'shape' | 'value'> & {
  readonly dtype?: DType | ((c: { attrs: Attrs; inputs: readonly GraphDType[] }) => unknown);
  readonly shape?: ShapeFunction;
  readonly value?: (c: InferenceContext) => readonly KnownOutput[] | undefined;
};
