// The preprocessing layers.
import type { Tensor } from '@tensorweave/tensor';
import type { LayerClass, LayerTable } from '../../layer.js';
import { numberedByClass, ownMasks } from '../../models/model.js';
import type { Nest } from '../../nest.js';
import { AUDIO_LAYERS } from './audio.js';
import { AUGMENTATION_LAYERS } from './augmentation.js';
import { CATEGORY_LAYERS } from './categories.js';
import { IMAGE_LAYERS } from './images.js';
import { LOOKUP_LAYERS } from './lookup.js';
import { NUMERIC_LAYERS } from './numeric.js';

const pipeline: LayerClass = (layer) => {
  const groupOf = numberedByClass();
  const stages = layer.config.list('layers').map((spec) => {
    const group = groupOf(String(Object(spec).class_name));
    return layer.sublayer(spec, { path: [`layers/${group}`, `_pipeline_layers/${group}`] });
  });
  return {
    autocast: false,
    mask: ownMasks,
    call: ({ args }) => stages.reduce((value, stage) => stage.apply([value]), args[0] as Nest<Tensor>),
  };
};

export const PREPROCESSING_LAYERS: LayerTable = {
  ...AUDIO_LAYERS,
  ...AUGMENTATION_LAYERS,
  ...CATEGORY_LAYERS,
  ...IMAGE_LAYERS,
  ...LOOKUP_LAYERS,
  ...NUMERIC_LAYERS,
  Pipeline: pipeline,
};
