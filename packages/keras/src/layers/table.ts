// The built-in layers, by their classes in Keras.
import type { LayerTable } from '../layer.js';
import { ACTIVATION_LAYERS } from './activation.js';
import { CORE_LAYERS } from './core.js';
import { WRAPPERS } from './wrappers.js';

export const LAYERS: LayerTable = {
  ...ACTIVATION_LAYERS,
  ...CORE_LAYERS,
  ...WRAPPERS,
};

/** The ops of Keras 3, which a Functional model has as nodes. Some have the names of layers. */
export const OPERATIONS: LayerTable = {};
