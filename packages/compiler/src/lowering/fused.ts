// The `fused_ops` of _FusedMatMul and the fused convolutions. They are taken apart here, and fused again by the passes.
import { sameDims } from '@tensorweave/tensor';
import type { Expr } from '../ir/expression.js';
import type { StepBuilder } from '../ir/step-builder.js';
import type { View } from '../ir/view.js';
import { leakyRelu, prelu, square, UNARY } from './elementwise.js';
import { type Lowering, only } from './lowering.js';
import { normalize } from './normalization.js';

interface FusedAttrs {
  readonly fused_ops: readonly string[];
  readonly epsilon: number;
  readonly leakyrelu_alpha: number;
  readonly data_format?: string;
}

/** `take` gives the next of the node's extra operands. */
type FusedOp = (y: View, take: () => View, attrs: FusedAttrs, b: StepBuilder) => Expr;

const GELU_SLOPE = Math.sqrt(2 / Math.PI);

/** By lower-case name, since TF.js ignores case. */
const FUSED_OPS = new Map<string, FusedOp>([
  ['biasadd', (y, take) => ['add', y, take()]],
  ['add', (y, take) => ['add', y, take()]],
  ['fusedbatchnorm', (y, take, attrs, b) => normalize(b, [y, take(), take(), take(), take()], attrs)],
  ['prelu', (y, take) => prelu(y, take())],
  ['leakyrelu', (y, _, attrs) => leakyRelu(y, attrs.leakyrelu_alpha)],
  ['relu', UNARY.Relu],
  ['relu6', UNARY.Relu6],
  ['elu', UNARY.Elu],
  ['softplus', UNARY.Softplus],
  ['sigmoid', UNARY.Sigmoid],
  ['tanh', UNARY.Tanh],
  ['geluexact', (y) => ['mul', ['mul', y, 0.5], ['erfc', ['mul', y, -Math.SQRT1_2]]]],
  // (1 + tanh(u)) / 2 = sigmoid(2u)
  [
    'geluapproximate',
    (y) => [
      'mul',
      y,
      UNARY.Sigmoid(['mul', ['mul', y, 2 * GELU_SLOPE], ['add', 1, ['mul', square(y), 0.044715]]]),
    ],
  ],
]);

/** The fused form of an op with two operands. */
export function fused<Attrs>(
  core: (b: StepBuilder, inputs: View[], attrs: Attrs) => View,
): Lowering<Attrs & FusedAttrs> {
  return (b, [x, weights, ...operands], attrs, dims) => {
    only((attrs.data_format ?? 'NHWC') === 'NHWC');
    const take = (): View => {
      const operand = operands.shift();
      only(operand);
      return operand;
    };
    // The TF.js converter writes NoOp where there is no bias.
    const names = attrs.fused_ops.map((name) => name.toLowerCase()).filter((name) => name !== 'noop');
    const result = names.reduce(
      (y, name) => {
        const op = FUSED_OPS.get(name);
        only(op && sameDims(y.dims, dims));
        return b.map(op(y, take, attrs, b));
      },
      core(b, [x, weights], attrs),
    );
    only(operands.length === 0);
    return result;
  };
}
