// Layers that hold another layer.
import type { Tensor } from '@tensorweave/tensor';
import * as tf from '@tensorweave/unified-api';
import type { Call, LayerClass, LayerTable, Mask } from '../layer.js';
import { flatten, mapNest } from '../nest.js';
import { joinSteps, rankOf, splitSteps, upTo } from './support.js';

/** A step is there if any of its parts is. */
const stepMaskOf = ({ mask }: Call): Mask =>
  mask && rankOf(mask) > 2 ? tf.any(tf.cast(mask, 'bool'), upTo(rankOf(mask)).slice(2)) : mask;

/** The steps join the batch. */
const timeDistributed: LayerClass = (layer) => {
  const inner = layer.sublayer(layer.config.get('layer'), { path: 'layer' });
  const innerMasks = new WeakMap<Call, Mask[]>();
  return {
    autocast: false,
    call(call) {
      const { input, inputs, mask } = call;
      const batches = inputs.map(joinSteps);
      // A mask of steps alone means nothing within one step.
      const kwargs = mask && rankOf(mask) > 2 ? { mask: joinSteps(mask) } : {};
      const result = inner.apply([batches.length === 1 ? batches[0] : batches], kwargs);
      innerMasks.set(call, flatten(result).map(call.maskOf));
      return mapNest(result, (output: Tensor) => splitSteps(output, input));
    },
    // Only Keras 2 passes on the masks that the inner layer makes.
    mask:
      layer.dialect === 'keras2'
        ? (call) => innerMasks.get(call)?.map((own) => (own ? splitSteps(own, call.input) : stepMaskOf(call)))
        : 'keep',
  };
};

export const WRAPPERS: LayerTable = { TimeDistributed: timeDistributed };
