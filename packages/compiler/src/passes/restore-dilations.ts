// TensorFlow often writes a dilated convolution as SpaceToBatchND, a plain convolution and BatchToSpaceND.
// In one dimension, the convolution is wrapped further, in reshapes that add and drop an axis of size 1.
import { sameDims } from '@tensorweave/tensor';
import type { Padding } from '../ir/step-builder.js';
import { viewFor } from '../ir/view.js';
import { integersOf, paddingsOf } from '../lowering/lowering.js';
import type { Region, RegionNode, RegionValue } from '../region.js';
import {
  convolutionAttrs,
  explicitPadding,
  type ProducerOf,
  type Replacement,
  rewriteNodes,
} from './rewrite.js';

const RESHAPES = new Set(['ExpandDims', 'Squeeze', 'Reshape']);

/** A sequence as an image of one row. */
const asImage = (value: RegionValue): RegionValue =>
  value.dims.length === 3 ? { dtype: value.dtype, dims: value.dims.toSpliced(1, 0, 1) } : value;

/** The producer of a value, looking past a reshape that adds or drops the axis after the batch. */
function sourceOf(value: RegionValue, producerOf: ProducerOf): RegionNode | undefined {
  const producer = producerOf(value);
  if (!producer || !RESHAPES.has(producer.op)) return producer;
  const [input] = producer.inputs;
  return sameDims(asImage(input).dims, asImage(value).dims) ? producerOf(input) : undefined;
}

/** Whether a node is a convolution with no stride, dilation, padding or fused ops. */
function isPlainConvolution(node: RegionNode): boolean {
  const attrs = convolutionAttrs(node);
  return (
    attrs?.padding === 'VALID' &&
    node.inputs.length === 2 &&
    [...attrs.strides, ...(attrs.dilations ?? [])].every((item) => item === 1)
  );
}

function restore(toSpace: RegionNode, producerOf: ProducerOf): Replacement[] | undefined {
  const convolution = toSpace.op === 'BatchToSpaceND' && sourceOf(toSpace.inputs[0], producerOf);
  if (!convolution || !isPlainConvolution(convolution)) return undefined;
  const toBatch = sourceOf(convolution.inputs[0], producerOf);
  if (toBatch?.op !== 'SpaceToBatchND') return undefined;

  const [x, y] = [toBatch.inputs[0], toSpace.outputs[0]];
  const [blocks, blocksBack] = [toBatch, toSpace].map(({ inputs }) => integersOf(viewFor(inputs[1])));
  if (!sameDims(blocks, blocksBack) || [x, y].some(({ dims }) => dims.length !== blocks.length + 2))
    return undefined;
  const [pads, crops] = [toBatch, toSpace].map(({ inputs }) => paddingsOf(viewFor(inputs[2]), blocks.length));
  const paddings = pads.map(([before, after], i): Padding => [before - crops[i][0], after - crops[i][1]]);
  if (paddings.flat().some((count) => count < 0)) return undefined;

  const isSequence = blocks.length === 1;
  const origins = [toBatch, convolution, toSpace];
  const [image, result] = [asImage(x), asImage(y)];
  const dilated: Replacement = {
    ...convolution,
    attrs: {
      ...convolution.attrs,
      ...explicitPadding(isSequence ? [[0, 0], ...paddings] : paddings),
      dilations: isSequence ? [1, 1, ...blocks, 1] : [1, ...blocks, 1],
    },
    inputs: convolution.inputs.with(0, image),
    outputs: [result],
    origins,
  };
  const reshape = (from: RegionValue, to: RegionValue): Replacement => ({
    name: convolution.name,
    op: 'Reshape',
    attrs: {},
    inputs: [from],
    outputs: [to],
    origins,
  });
  return isSequence ? [reshape(x, image), dilated, reshape(result, y)] : [dilated];
}

export const restoreDilations = (region: Region): Region => rewriteNodes(region, restore);
