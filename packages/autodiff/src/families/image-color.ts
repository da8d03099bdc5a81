// Colour spaces.
import { add, divNoNan, greater, mul, sub, type TensorHandle } from '@tensorweave/unified-api';
import type { GradientTable } from '../gradient.js';
import { keepWhere, run, runAll, scalarLike } from '../support/ops.js';

const sumOfChannels = (x: TensorHandle): TensorHandle => run('Sum', [x, -1], { keep_dims: true });
const reverseChannels = (x: TensorHandle): TensorHandle => run('ReverseV2', [x, [-1]]);

/** 1 for the first channel that is the largest or smallest, and 0 for the others. */
const marking = (op: 'ArgMax' | 'ArgMin', rgb: TensorHandle): TensorHandle =>
  run('OneHot', [run(op, [rgb, -1]), 3, scalarLike(1, rgb), scalarLike(0, rgb)]);

export const imageColorGradients: GradientTable = {
  // value = max, saturation = 1 - min / max, and hue = constant + turn / 6 (max - min), where `turn` is the channel
  // after the largest less the one before it. Of equal channels, the first is the largest and the last the smallest.
  RGBToHSV({ dy, inputs: [rgb] }) {
    const [dHue, dSaturation, dValue] = runAll('Split', [-1, dy], { num_split: 3 });
    const isMax = marking('ArgMax', rgb);
    const isMin = reverseChannels(marking('ArgMin', reverseChannels(rgb)));
    const turnSlope = sub(run('Roll', [isMax, 1, -1]), run('Roll', [isMax, -1, -1]));
    const [max, min, turn] = [isMax, isMin, turnSlope].map((weights) => sumOfChannels(mul(weights, rgb)));
    const range = sub(max, min);

    const hueSlope = divNoNan(sub(turnSlope, mul(divNoNan(turn, range), sub(isMax, isMin))), mul(range, 6));
    const saturationSlope = divNoNan(sub(mul(isMax, divNoNan(min, max)), isMin), max);
    const ofHue = mul(dHue, keepWhere(greater(max, 0), hueSlope));
    const ofSaturation = mul(dSaturation, keepWhere(greater(rgb, 0), saturationSlope));
    return add(add(ofHue, ofSaturation), mul(dValue, isMax));
  },
};
