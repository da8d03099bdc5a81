// Simulated quantization. The gradient passes straight through the rounding, and stops outside the range.
import type { OpName } from '@tensorweave/op-defs';
import type { Gradient, GradientTable } from '../gradient.js';
import { run, runAll } from '../support/ops.js';

function fakeQuant(backprop: OpName): Gradient {
  return ({ dy, inputs, attrs }) => runAll(backprop, [dy, ...inputs], attrs);
}

export const quantizationGradients: GradientTable = {
  FakeQuantWithMinMaxArgs: fakeQuant('FakeQuantWithMinMaxArgsGradient'),
  FakeQuantWithMinMaxVars: fakeQuant('FakeQuantWithMinMaxVarsGradient'),
  FakeQuantWithMinMaxVarsPerChannel: fakeQuant('FakeQuantWithMinMaxVarsPerChannelGradient'),

  // These two versions let it through outside the range as well.
  QuantizeAndDequantizeV2: ({ dy }) => dy,
  QuantizeAndDequantizeV3: ({ dy }) => dy,
  QuantizeAndDequantizeV4: ({ dy, inputs, attrs: { axis } }) =>
    runAll('QuantizeAndDequantizeV4Grad', [dy, ...inputs], { axis }),
  QuantizeAndDequantizeV4Grad: ({ dy, inputs, attrs }) =>
    run('QuantizeAndDequantizeV4Grad', [dy, ...inputs.slice(1)], attrs),
};
