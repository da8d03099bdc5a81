// The built-in layers, by their classes in Keras.
import type { LayerTable } from '../layer.js';
import { ACTIVATION_LAYERS } from './activation.js';
import { APPLICATION_LAYERS } from './applications.js';
import { ATTENTION_LAYERS } from './attention.js';
import { CONVOLUTION_LAYERS } from './convolution.js';
import { CORE_LAYERS } from './core.js';
import { LOCALLY_CONNECTED_LAYERS } from './locally-connected.js';
import { MERGING_LAYERS } from './merging.js';
import { NORMALIZATION_LAYERS } from './normalization.js';
import { KERAS_OPERATIONS, TF_OP_LAYERS } from './operations/table.js';
import { POOLING_LAYERS } from './pooling.js';
import { PREPROCESSING_LAYERS } from './preprocessing/table.js';
import { RECURRENT_LAYERS } from './recurrent/table.js';
import { REGULARIZATION_LAYERS } from './regularization.js';
import { RESHAPING_LAYERS } from './reshaping.js';
import { WRAPPERS } from './wrappers.js';

/** By the headings that the manual lists them under. */
export const FAMILIES: Readonly<Record<string, LayerTable>> = {
  Core: CORE_LAYERS,
  Convolution: { ...CONVOLUTION_LAYERS, ...LOCALLY_CONNECTED_LAYERS },
  Pooling: POOLING_LAYERS,
  Recurrent: { ...RECURRENT_LAYERS, ...WRAPPERS },
  Attention: ATTENTION_LAYERS,
  Normalization: NORMALIZATION_LAYERS,
  Activation: ACTIVATION_LAYERS,
  Merging: MERGING_LAYERS,
  Reshaping: RESHAPING_LAYERS,
  Regularization: REGULARIZATION_LAYERS,
  Preprocessing: PREPROCESSING_LAYERS,
  "TensorFlow's ops": TF_OP_LAYERS,
  '`keras.applications`': APPLICATION_LAYERS,
};

export const LAYERS: LayerTable = Object.assign({}, ...Object.values(FAMILIES));

/** The ops of Keras 3, which a Functional model has as nodes. Some have the names of layers. */
export const OPERATIONS: LayerTable = KERAS_OPERATIONS;
