// Depthwise convolutions and pooling: an invocation for each output element, with neighbours on adjacent channels.
import { WINDOW_COMBINERS, type Window } from '@tensorweave/compiler';
import { apply, Block, floatBits, operandsOf, type Term } from './formula.js';
import { forEachIndex } from './loop.js';
import { type Context, type Launch, Shader } from './shader.js';

const TOTAL: Term = { type: 'f32', code: 'total' };

export function windowLaunch(step: Window, context: Context): Launch {
  const shader = new Shader(context);
  const { combine, identity } = WINDOW_COMBINERS[step.combine];
  const image = shader.operand(step.image);
  const weights = step.weights && shader.operand(step.weights);

  /** A loop over the taps of an axis that are not padding. A pixel before the first wraps round to a large number. */
  const overTaps = (axis: number, output: string, body: string): string => {
    const { input, taps, stride, dilation, padBefore } = step.axes[axis];
    const [tap, pixel] = [`tap${axis}`, `pixel${axis}`];
    // A short loop of a fixed length can be unrolled. A long one may be as long as the image, whose size varies.
    return `for (var ${tap} = 0u; ${tap} < ${taps <= 7 ? `${taps}u` : shader.parameter(taps)}; ${tap}++) {
      let ${pixel} = ${output} * ${shader.parameter(stride)} + ${tap} * ${shader.parameter(dilation)} - ${shader.parameter(padBefore)};
      if (${pixel} < ${shader.parameter(input)}) { ${body} }
    }`;
  };

  return forEachIndex(shader, step.dims, (indices) => {
    const [batch, row, column, channel] = indices;
    let term: Term = { type: 'u32', code: image.element([batch, 'pixel0', 'pixel1', channel]) };
    if (weights) term = apply('mul', term, { type: 'u32', code: weights.element(['tap0', 'tap1', channel]) });
    const epilogue = new Block(shader, operandsOf(shader), indices, ([name]) =>
      name === 'result' ? TOTAL : undefined,
    );
    return `var total = fromBits(${floatBits(identity)});
    ${overTaps(0, row, overTaps(1, column, `total = ${apply(combine, TOTAL, term).code};`))}
    ${epilogue.store(step.stores).code}`;
  });
}
