// A model's variable, without the op functions that `Variable` is built on.
import type { VariableResource } from '@tensorweave/kernels';
import type { VariableInfo } from '@tensorweave/model-io';
import {
  type DType,
  invalidArgument,
  isTensor,
  type Tensor,
  TensorShape,
  type TensorValue,
  tensor,
} from '@tensorweave/tensor';

/** It can be read and assigned, as to reset a recurrent model's state. */
export class SlimVariable {
  readonly name: string;
  readonly trainable: boolean;
  readonly dtype: DType;
  readonly shape: TensorShape;
  readonly #resource: VariableResource;

  /** @internal */
  constructor(
    resource: VariableResource,
    { name = resource.name, trainable, shape = resource.shape }: VariableInfo,
  ) {
    this.name = name;
    this.trainable = trainable;
    this.dtype = resource.dtype;
    this.shape = TensorShape.from(shape);
    this.#resource = resource;
  }

  read(): Tensor {
    return this.#resource.read();
  }

  /** The model's next call sees the new value, which is also returned. */
  assign(given: Tensor | TensorValue): Tensor {
    const { name, dtype, shape } = this;
    const value = isTensor(given) ? given : tensor(given, { dtype });
    if (value.dtype !== dtype || !shape.isCompatibleWith(value.shape))
      throw invalidArgument(`variable "${name}" holds ${dtype}${shape}, got ${value.dtype}${value.shape}`);
    this.#resource.value = value;
    return value;
  }
}
