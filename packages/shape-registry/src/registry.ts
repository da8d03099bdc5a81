import { standardOps } from '@tensorweave/op-defs';
import { checkNotNull } from '@tensorweave/tensor';
import { BareShapeRegistry, type InferOptions, type InputLike } from './bare-registry.js';
import type { TensorFacts } from './context.js';

/** Shape functions by op name. Unless `infer` is passed other signatures, it takes TensorFlow's. */
export class ShapeRegistry extends BareShapeRegistry {
  override extend(): ShapeRegistry {
    return new ShapeRegistry({}, this);
  }

  override infer(op: string, inputs: readonly InputLike[], options: InferOptions = {}): TensorFacts[] {
    const { attrs, ops = standardOps } = checkNotNull(options);
    return super.infer(op, inputs, { attrs, ops });
  }
}
