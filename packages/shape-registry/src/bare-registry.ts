// Shape functions by op name, with none of TensorFlow's tables.

import type { HandleData } from '@tensorweave/handle-data';
import {
  type Attrs,
  type AttrsLike,
  argDTypes,
  type OpAttrs,
  type OpAttrsLike,
  type OpDef,
  type OpName,
  type OpRegistry,
  type RegisterOptions,
  Registry,
  resolveAttrs,
} from '@tensorweave/op-defs';
import {
  checkNotNull,
  errorAt,
  type GraphDType,
  invalidArgument,
  isTensor,
  type ShapeLike,
  type Tensor,
  TensorShape,
  TensorweaveError,
} from '@tensorweave/tensor';
import type { InputFacts, TensorFacts } from './context.js';
import { inferOutputs, type ShapeFunction, type ShapeTable } from './shape-function.js';

/** An input to `infer`: a shape; a tensor, whose value is then known too; or a shape with more facts. */
export type InputLike =
  | ShapeLike
  | Tensor
  | { readonly shape: ShapeLike; readonly dtype?: GraphDType; readonly handleData?: HandleData | undefined };

function toInputFacts(input: InputLike): InputFacts {
  if (isTensor(input)) return { dtype: input.dtype, shape: input.shape, value: () => input };
  if (typeof input !== 'object' || input === null || !('shape' in input))
    return { dtype: 'unknown', shape: TensorShape.from(input) };
  return {
    dtype: input.dtype ?? 'unknown',
    shape: TensorShape.from(input.shape),
    handleData: input.handleData,
  };
}

export interface InferOptions {
  attrs?: AttrsLike;
  /** The signatures that check the attrs and give their defaults. */
  ops?: OpRegistry;
}

/** A `ShapeRegistry` whose `infer` knows only the signatures that it is passed, and so is small in a bundle. */
export class BareShapeRegistry extends Registry<ShapeFunction> {
  private fallback: ShapeFunction | undefined;

  constructor(
    functions: ShapeTable = {},
    private readonly base?: BareShapeRegistry,
  ) {
    super('shape function', functions as Record<string, ShapeFunction>, base);
  }

  register<Op extends string>(
    op: Op,
    shapeFunction: ShapeFunction<Op extends OpName ? OpAttrs[Op] : Attrs>,
    options?: RegisterOptions,
  ): this {
    return this.add(op, checkFunction(shapeFunction), options);
  }

  /** Sets the function for ops that have none of their own. */
  setDefault(shapeFunction: ShapeFunction | undefined): this {
    this.fallback = shapeFunction && checkFunction(shapeFunction);
    this.edits++;
    return this;
  }

  get defaultFunction(): ShapeFunction | undefined {
    return this.fallback ?? this.base?.defaultFunction;
  }

  /** The op's own function, or else the default one. With neither, a `NOT_FOUND` error. */
  lookup(op: string, def?: OpDef): ShapeFunction {
    const shapeFunction = this.entryFor({ type: op, def }) ?? this.defaultFunction;
    if (shapeFunction) return shapeFunction;
    throw new TensorweaveError('NOT_FOUND', `no shape function is registered for op "${op}"`);
  }

  /** A registry that starts with all of this one's functions. Registering in it leaves this one as it is. */
  extend(): BareShapeRegistry {
    return new BareShapeRegistry({}, this);
  }

  /**
   * Infers one op's outputs with no graph.
   *
   * @example standardShapes.infer('MatMul', [[null, 3], [5, 3]], { attrs: { transpose_b: true } })
   */
  infer(op: string, inputs: readonly InputLike[], options: InferOptions = {}): TensorFacts[] {
    const { attrs: given = {}, ops } = checkNotNull(options);
    if (ops && typeof ops.get !== 'function') throw invalidArgument('"ops" must be an OpRegistry');
    if (!Array.isArray(inputs))
      throw invalidArgument(`${op}: the inputs must be an array of shapes, got ${String(inputs)}`);
    const facts = inputs.map(toInputFacts);
    const def = ops?.get(op);
    try {
      const attrs = def
        ? resolveAttrs(
            def,
            facts.map((input) => input.dtype),
            given,
          )
        : (given as Attrs);
      return inferOutputs(this.lookup(op, def), {
        op,
        attrs,
        inputs: facts,
        outputCount: def && argDTypes(def.outputs, attrs).length,
      });
    } catch (cause) {
      const details = `\n  input shapes: ${facts.map((input) => input.shape).join(', ')}`;
      throw errorAt(op, cause, { details, fallback: 'INVALID_ARGUMENT' });
    }
  }

  /** `infer` for one of TensorFlow's ops, whose name and attrs the compiler checks. */
  inferStandard<Op extends OpName>(
    op: Op,
    inputs: readonly InputLike[],
    options?: { attrs?: OpAttrsLike<Op>; ops?: OpRegistry },
  ): TensorFacts[] {
    return this.infer(op, inputs, options);
  }
}

function checkFunction(shapeFunction: unknown): ShapeFunction {
  if (typeof shapeFunction === 'function') return shapeFunction as ShapeFunction;
  throw invalidArgument(`a shape function must be a function, got ${String(shapeFunction)}`);
}
