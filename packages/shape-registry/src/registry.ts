import { standardOps } from '@tensorweave/op-defs';
import { BareShapeRegistry, type InferOptions, type InputLike } from './bare-registry.js';
import type { TensorFacts } from './context.js';

/** Shape functions by op name. Unless `infer` is passed other signatures, it takes TensorFlow's. */
export class ShapeRegistry extends BareShapeRegistry {
  override extend(): ShapeRegistry {
    return new ShapeRegistry({}, this);
  }

  override infer(
    op: string,
    inputs: readonly InputLike[],
    { attrs, ops = standardOps }: InferOptions = {},
  ): TensorFacts[] {
    return super.infer(op, inputs, { attrs, ops });
  }
}
