// A recurrent layer and its twin that goes the other way.
import type { Tensor } from '@tensorweave/tensor';
import * as tf from '@tensorweave/unified-api';
import { Config } from '../../config.js';
import type { Layer, LayerBuilder, LayerClass } from '../../layer.js';
import { flatten } from '../../nest.js';
import { initialStatesOf, maskInUse } from './rnn.js';

const MERGES = {
  concat: (a: Tensor, b: Tensor) => tf.concat([a, b], -1),
  sum: (a: Tensor, b: Tensor) => tf.add(a, b),
  ave: (a: Tensor, b: Tensor) => tf.mul(tf.add(a, b), 0.5),
  mul: (a: Tensor, b: Tensor) => tf.mul(a, b),
};

function direction(layer: LayerBuilder, side: string, json: unknown, isMirrored = false): Layer {
  const spec = Config.from(json);
  const config = Config.from(spec.get('config'));
  const given = config.string('name', 'rnn');
  const own = {
    ...config.json,
    name: given.startsWith(`${side}_`) ? given : `${side}_${given.replace(/^forward_/, '')}`,
    go_backwards: config.boolean('go_backwards') !== isMirrored,
    zero_output_for_mask: config.boolean('return_sequences'),
  };
  return layer.sublayer(
    { ...spec.json, config: own, shared_object_id: undefined },
    { path: `${side}_layer` },
  );
}

export const bidirectional: LayerClass = (layer) => {
  const { config } = layer;
  const forward = direction(layer, 'forward', config.get('layer'));
  const backward = direction(
    layer,
    'backward',
    config.get('backward_layer') ?? config.get('layer'),
    !config.has('backward_layer'),
  );
  const merge =
    config.json.merge_mode === null
      ? undefined
      : MERGES[config.choice('merge_mode', ['concat', 'sum', 'ave', 'mul'], 'concat')];
  const returnsSequences = forward.config.boolean('return_sequences');
  const timeAxis = forward.config.boolean('time_major') ? 0 : 1;
  return {
    call(call) {
      const initial = initialStatesOf(call);
      const run = (inner: Layer, states: readonly Tensor[]): Tensor[] =>
        flatten(inner.apply([call.input], { mask: maskInUse(layer, call), initial_state: states }));
      const [ahead, ...aheadStates] = run(forward, initial.slice(0, initial.length / 2));
      const [back, ...backStates] = run(backward, initial.slice(initial.length / 2));
      const aligned = returnsSequences ? tf.reverse(back, timeAxis) : back;
      const outputs = [
        ...(merge ? [merge(ahead, aligned)] : [ahead, aligned]),
        ...aheadStates,
        ...backStates,
      ];
      return outputs.length === 1 ? outputs[0] : outputs;
    },
    mask: ({ mask }) => (!returnsSequences ? [] : merge ? [mask] : [mask, mask]),
  };
};
