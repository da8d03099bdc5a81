// What each tensor of a subgraph has become in the graph. A constant is added when, and in the form that, it is used.
import type { GraphTensor } from '@tensorweave/graph-core';
import type { Tensor } from '@tensorweave/tensor';
import { corrupt } from '../errors.js';
import { dequantizedConstant, isConstant, storedConstant } from '../file/constants.js';
import type { TensorInfo } from '../file/tensor-info.js';
import { type Builder, opNameFor } from '../graph/builder.js';
import { castTo, gridOf, isNarrowInteger, scaled, scaleOf, shifted } from '../graph/quantization.js';
import type { Resources } from './resources.js';

export class Values {
  readonly #held = new Map<TensorInfo, GraphTensor>();
  /** The constant that the output of a DEQUANTIZE or DENSIFY is another form of. */
  readonly #sources = new Map<TensorInfo, TensorInfo>();
  readonly #constants = new Map<TensorInfo, Map<string, GraphTensor>>();

  constructor(
    readonly b: Builder,
    readonly resources: Resources,
    private readonly spendOn: (info: TensorInfo) => void,
  ) {}

  set(info: TensorInfo, held: GraphTensor): void {
    this.#held.set(info, held);
  }

  /** Says that `info` has the real values of a constant. TFLite computes them once, so a state only starts from them. */
  alias(info: TensorInfo, constant: TensorInfo): void {
    if (info.isVariable) this.resources.initialize(this.resources.state(info), dequantizedConstant(constant));
    else this.#sources.set(info, constant);
  }

  /** The tensor of the file that has the content, if `info` is a constant. */
  sourceOf(info: TensorInfo): TensorInfo | undefined {
    if (this.#held.has(info)) return undefined;
    return this.#sources.get(info) ?? (isConstant(info) ? info : undefined);
  }

  /** Steps for a quantized tensor, and otherwise the value itself. */
  held(info: TensorInfo): GraphTensor {
    const source = this.sourceOf(info);
    const grid = gridOf(info);
    if (!source) return this.#held.get(info) ?? this.#readState(info);
    if (grid) return this.#constant(source, 'steps', () => asFloats(source, grid.zeroPoint));
    const isDequantized =
      source.dtype !== info.dtype || (isNarrowInteger(info.dtype) && info.quantization.length > 0);
    return isDequantized ? this.weights(info) : this.#constant(source, '', () => storedConstant(source));
  }

  /** The numbers that a tensor stands for. Integers of 32 bits or more stay as they are. */
  real(info: TensorInfo): GraphTensor {
    if (!gridOf(info)) return this.held(info);
    return this.sourceOf(info) ? this.weights(info) : scaled(this.b, this.held(info), scaleOf(info));
  }

  /** The same in float32, whatever the dtype. */
  weights(info: TensorInfo): GraphTensor {
    const source = this.sourceOf(info);
    if (source)
      return this.#constant(source, source.dtype === 'float32' ? '' : 'real', () =>
        dequantizedConstant(source),
      );
    if (isNarrowInteger(info.dtype)) return castTo(this.b, this.real(info), 'float32');
    const [{ scale, zeroPoint } = { scale: 1, zeroPoint: 0 }] = info.quantization;
    return scaled(this.b, shifted(this.b, castTo(this.b, this.held(info), 'float32'), -zeroPoint), scale);
  }

  /** Constant weights, rearranged now so that the model keeps one copy of them. `form` names the arrangement. */
  rearranged(source: TensorInfo, form: string, rearrange: (weights: Tensor) => Tensor): GraphTensor {
    return this.#constant(source, form, () => rearrange(dequantizedConstant(source)));
  }

  /** Keeps the state of a recurrent operator for the next call, unless the subgraph gives it on each. */
  setState(info: TensorInfo, held: GraphTensor): void {
    if (info.isVariable && !this.#held.has(info))
      this.b.ops('AssignVariableOp', [this.resources.state(info), held]);
  }

  #readState(info: TensorInfo): GraphTensor {
    if (!info.isVariable) throw corrupt(`tensor "${info.name}" is read before it has a value`);
    return this.b.op('ReadVariableOp', [this.resources.state(info)], { dtype: 'float32' });
  }

  #constant(source: TensorInfo, form: string, decode: () => Tensor): GraphTensor {
    const forms = this.#constants.get(source) ?? new Map<string, GraphTensor>();
    this.#constants.set(source, forms);
    if (!forms.has(form)) {
      this.spendOn(source);
      forms.set(form, this.b.constant(decode(), opNameFor(source.name)));
    }
    return forms.get(form) as GraphTensor;
  }
}

/** A constant's stored integers, less `zeroPoint`. */
export const asFloats = (source: TensorInfo, zeroPoint: number): Tensor =>
  dequantizedConstant({ ...source, quantization: [{ scale: 1, zeroPoint }] });
