// Layers that apply a function to each element.
import type { LayerTable } from '../layer.js';
import { activationOf } from './activation-functions.js';
import { keepingMask } from './support.js';

export const ACTIVATION_LAYERS: LayerTable = {
  Activation: (layer) => keepingMask(activationOf(layer)),
};
