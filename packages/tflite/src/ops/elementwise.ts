// Arithmetic, logic, activations and conversions.
import type { GraphTensor } from '@tensorweave/graph-core';
import type { OpName } from '@tensorweave/op-defs';
import type { Operands } from '../convert/operands.js';
import { type Rule, type Rules, rule, same } from '../convert/rule.js';
import { bool, float32, int32, uint8 } from '../file/flatbuffer.js';
import { Activation } from '../graph/activation.js';
import type { Builder } from '../graph/builder.js';
import { castTo, scaled, scaleOf, toStored } from '../graph/quantization.js';

const activationOf = (x: Operands): number => x.options({ activation: uint8 }).activation;

/** Each term goes straight to the scale of the output. */
function sum(op: 'AddV2' | 'Sub'): Rule {
  return rule([op], (b, x) => {
    const scale = scaleOf(x.outputInfo());
    const terms = [0, 1].map((input) => scaled(b, x.steps(input), x.scale(input) / scale));
    return x.result(b.op(op, terms), { scale, activation: activationOf(x) });
  });
}

const clamping = (activation: number): Rule =>
  rule([], (_, x) => x.result(x.steps(0), { scale: x.scale(0), activation }));

const formula = (ops: OpName[], of: (b: Builder, value: GraphTensor, x: Operands) => GraphTensor): Rule =>
  rule(ops, (b, x) => of(b, x.real(0), x));

function gelu(b: Builder, value: GraphTensor, x: Operands): GraphTensor {
  const half = b.op('Mul', [value, 0.5]);
  if (!x.options({ approximate: bool }).approximate)
    return b.op('Mul', [half, b.op('Erfc', [b.op('Mul', [value, -Math.SQRT1_2])])]);
  const cubic = b.op('Mul', [value, b.op('AddV2', [b.op('Mul', [b.op('Square', [value]), 0.044715]), 1])]);
  return b.op('Mul', [
    half,
    b.op('AddV2', [b.op('Tanh', [b.op('Mul', [cubic, Math.sqrt(2 / Math.PI)])]), 1]),
  ]);
}

/** A constant stays one, so that the operator which reads it can rearrange it. */
const widening = rule([], (_, x) => {
  const source = x.values.sourceOf(x.info(0));
  if (!source) return x.weights(0);
  x.values.alias(x.outputInfo(), source);
  return [];
});

export const ELEMENTWISE: Rules = {
  ABS: same('Abs'),
  ADD: sum('AddV2'),
  ADD_N: same('AddN'),
  ATAN2: same('Atan2'),
  BITWISE_XOR: same('BitwiseXor'),
  CEIL: same('Ceil'),
  COMPLEX_ABS: rule(['ComplexAbs'], (b, x) =>
    b.op('ComplexAbs', [x.real(0)], { Tout: x.outputInfo().dtype }),
  ),
  COS: same('Cos'),
  DIV: rule(['Div'], (b, x) =>
    x.result(b.op('Div', [x.real(0), x.real(1)]), { activation: activationOf(x) }),
  ),
  EQUAL: same('Equal'),
  EXP: same('Exp'),
  FLOOR: same('Floor'),
  FLOOR_DIV: same('FloorDiv'),
  FLOOR_MOD: same('FloorMod'),
  GREATER: same('Greater'),
  GREATER_EQUAL: same('GreaterEqual'),
  IMAG: rule(['Imag'], (b, x) => b.op('Imag', [x.real(0)], { Tout: x.outputInfo().dtype })),
  LESS: same('Less'),
  LESS_EQUAL: same('LessEqual'),
  LOG: same('Log'),
  LOGICAL_AND: same('LogicalAnd'),
  LOGICAL_NOT: same('LogicalNot'),
  LOGICAL_OR: same('LogicalOr'),
  MAXIMUM: same('Maximum'),
  MINIMUM: same('Minimum'),
  MUL: rule([], (b, x) =>
    x.result(b.op('Mul', [x.steps(0), x.steps(1)]), {
      scale: x.scale(0) * x.scale(1),
      activation: activationOf(x),
    }),
  ),
  NEG: same('Neg'),
  NOT_EQUAL: same('NotEqual'),
  POW: same('Pow'),
  REAL: rule(['Real'], (b, x) => b.op('Real', [x.real(0)], { Tout: x.outputInfo().dtype })),
  RIGHT_SHIFT: same('RightShift'),
  ROUND: same('Round'),
  RSQRT: same('Rsqrt'),
  SELECT: rule(['Select'], (b, x) => {
    // TFLite also takes a condition of one element, in any rank.
    const condition = x.dims(0).every((dim) => dim === 1) && x.dims(1).length > 0 ? x.scalar(0) : x.real(0);
    return b.op('Select', [condition, x.real(1), x.real(2)]);
  }),
  SELECT_V2: same('SelectV2'),
  SIGN: same('Sign'),
  SIN: same('Sin'),
  SQRT: same('Sqrt'),
  SQUARE: same('Square'),
  SQUARED_DIFFERENCE: same('SquaredDifference'),
  SUB: sum('Sub'),
};

export const ACTIVATIONS: Rules = {
  ELU: same('Elu'),
  GELU: formula(['Erfc', 'Square'], gelu),
  HARD_SWISH: formula([], (b, value) =>
    b.op('Mul', [b.op('Mul', [value, 1 / 6]), b.op('Relu6', [b.op('AddV2', [value, 3])])]),
  ),
  LEAKY_RELU: rule(['LeakyRelu'], (b, x) =>
    x.result(b.op('LeakyRelu', [x.steps(0)], x.options({ alpha: float32 })), { scale: x.scale(0) }),
  ),
  LOG_SOFTMAX: same('LogSoftmax'),
  LOGISTIC: same('Sigmoid'),
  PRELU: rule([], (b, x) => {
    const value = x.steps(0);
    const result = b.op('SelectV2', [b.op('Less', [value, 0]), b.op('Mul', [value, x.real(1)]), value]);
    return x.result(result, { scale: x.scale(0) });
  }),
  RELU: clamping(Activation.RELU),
  RELU_0_TO_1: formula([], (b, value) => b.op('ClipByValue', [value, 0, 1])),
  RELU_N1_TO_1: clamping(Activation.RELU_N1_TO_1),
  RELU6: clamping(Activation.RELU6),
  SOFTMAX: rule(['Softmax'], (b, x) =>
    b.op('Softmax', [scaled(b, x.steps(0), x.scale(0) * x.options({ beta: float32 }).beta)]),
  ),
  TANH: same('Tanh'),
};

export const CONVERSIONS: Rules = {
  BITCAST: rule(['Bitcast'], (b, x) =>
    x.fromStored(b.op('Bitcast', [x.stored(0)], { type: x.outputInfo().dtype })),
  ),
  // It takes the stored integers of a quantized tensor, not what they stand for.
  CAST: rule([], (b, x) => {
    const { dtype } = x.outputInfo();
    return x.fromStored(
      dtype === 'float32' ? toStored(b, x.steps(0), x.info(0), dtype) : castTo(b, x.stored(0), dtype),
    );
  }),
  DENSIFY: widening,
  DEQUANTIZE: widening,
  FAKE_QUANT: rule(['FakeQuantWithMinMaxArgs'], (b, x) =>
    b.op(
      'FakeQuantWithMinMaxArgs',
      [x.real(0)],
      x.options({ min: float32, max: float32, num_bits: int32, narrow_range: bool }),
    ),
  ),
  QUANTIZE: rule([], (_, x) =>
    x.scale(0) === 1 ? x.weights(0) : x.result(x.steps(0), { scale: x.scale(0) }),
  ),
};
