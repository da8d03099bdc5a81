// The classes of model. Any class whose config has `output_layers` counts as Functional.
import type { LayerTable } from '../layer.js';
import { functional } from './functional.js';
import { sequential } from './sequential.js';

export const MODELS: LayerTable = { Sequential: sequential, Functional: functional };
