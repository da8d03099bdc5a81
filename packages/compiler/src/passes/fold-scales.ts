// Folds batch normalization, in whatever ops it was written: after a product or a depthwise convolution with
// constant weights, a chain of arithmetic with per-channel constants becomes new weights and one addition.
import { Tensor } from '@tensorweave/tensor';
import { argumentsOf, isCall, isView } from '../ir/expression.js';
import { bodyOf, findUses, type LoweredRegion, type Step } from '../ir/step.js';
import {
  broadcastTo,
  constantFloats,
  constantView,
  isWhole,
  regroup,
  selectAxes,
  tryReshape,
  type View,
} from '../ir/view.js';

/** One step of a chain: `y op constants`, with a constant for each channel. */
interface ChannelOp {
  readonly position: number;
  readonly operation: 'add' | 'sub' | 'mul' | 'div';
  readonly constants: Float32Array;
  readonly result: View;
}

/** The item for each channel, if the view is a constant that depends on nothing else. */
function perChannel(view: View, size: number, channels: number): Float32Array | undefined {
  const matrix = view.buffer.constant && tryReshape(view, [size / channels, channels]);
  return matrix?.strides[0] === 0 ? constantFloats(selectAxes(matrix, [1])) : undefined;
}

/** Reads a step as arithmetic between all of `y` and per-channel constants, if that is what it is. */
function channelOpOf(step: Step, y: View, channels: number): Omit<ChannelOp, 'position'> | undefined {
  const [{ view, value }] = step.stores;
  if (!isCall(value) || !isWhole(view) || view.buffer.size !== y.buffer.size) return undefined;
  const [operation] = value;
  const operands = argumentsOf(value);
  const commutes = operation === 'add' || operation === 'mul';
  if (!(commutes || operation === 'sub' || operation === 'div') || !operands.every(isView)) return undefined;
  const [input, other] = commutes && operands[1].buffer === y.buffer ? operands.toReversed() : operands;
  const constants =
    input.buffer === y.buffer && isWhole(input) ? perChannel(other, y.buffer.size, channels) : undefined;
  return constants && { operation, constants, result: view };
}

/** The chain as `y * scale + shift`. */
function compose(
  chain: readonly ChannelOp[],
  channels: number,
): { scale: Float32Array; shift: Float32Array } {
  const [scale, shift] = [new Float32Array(channels), new Float32Array(channels)];
  for (let channel = 0; channel < channels; channel++) {
    let [factor, term] = [1, 0];
    for (const { operation, constants } of chain) {
      const c = constants[channel];
      if (operation === 'add') term += c;
      else if (operation === 'sub') term -= c;
      else {
        const by = operation === 'mul' ? c : 1 / c;
        factor *= by;
        term *= by;
      }
    }
    scale[channel] = factor;
    shift[channel] = term;
  }
  return { scale, shift };
}

function hasConstantWeights(step: Step): boolean {
  const weights = step.kind === 'product' ? step.right : step.kind === 'window' ? step.weights : undefined;
  return weights?.buffer.constant !== undefined;
}

function scaleWeights(step: Step, scale: Float32Array): Step {
  // A product's weights can be huge, so they are scaled as they are packed.
  if (step.kind === 'product') return { ...step, scale };
  if (step.kind !== 'window' || !step.weights) return step;
  const scaled = (constantFloats(step.weights) as Float32Array).map(
    (weight, i) => weight * scale[i % scale.length],
  );
  return { ...step, weights: constantView(new Tensor('float32', step.weights.dims, scaled)) };
}

export function foldScales(lowered: LoweredRegion): LoweredRegion {
  const uses = findUses(lowered);
  const steps: (Step | undefined)[] = [...lowered.steps];

  function chainAfter(start: View, channels: number): ChannelOp[] {
    const chain: ChannelOp[] = [];
    for (let y = start; ; y = chain[chain.length - 1].result) {
      const [position, ...others] = uses.get(y.buffer)?.readers ?? [];
      const reader = others.length === 0 ? steps[position] : undefined;
      const channelOp = reader && channelOpOf(reader, y, channels);
      if (!channelOp) return chain;
      chain.push({ ...channelOp, position });
    }
  }

  for (const [position, step] of lowered.steps.entries()) {
    if (!hasConstantWeights(step)) continue;
    const { dims, stores } = step;
    const channels = dims[dims.length - 1];
    const chain = chainAfter(stores[0].view, channels);
    const isScaled = chain.some(({ operation }) => operation === 'mul' || operation === 'div');
    if (!isScaled && chain.length < 2) continue;
    const { scale, shift } = compose(chain, channels);
    if (!scale.every(Number.isFinite) || !shift.every(Number.isFinite)) continue;

    const bias = broadcastTo(constantView(new Tensor('float32', [channels], shift)), dims);
    const addition = bodyOf([
      { view: regroup(chain[chain.length - 1].result, dims), value: ['add', stores[0].view, bias] },
    ]);
    const nodes = chain.flatMap((channelOp) => lowered.steps[channelOp.position].nodes);
    for (const channelOp of chain) steps[channelOp.position] = undefined;
    steps[chain[0].position] = { kind: 'loop', dims, nodes, ...addition };
    if (isScaled) steps[position] = scaleWeights(step, scale);
  }
  return { ...lowered, steps: steps.filter((step) => step !== undefined) };
}
