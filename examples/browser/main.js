// Two things that Tensorweave does in a page: run a Keras model on a drawing, and describe a model that is dropped in.
import { showDigits } from './digits.js';
import { showDroppedModels } from './signatures.js';

showDroppedModels();
showDigits();
