// Selection. Comparisons give bools, which carry no gradient, and so need no entry.
import type { GradientTable } from '../gradient.js';
import { keepWhere, run, zeroWhere } from '../support/ops.js';
import { unbroadcast, zerosLike } from '../support/shapes.js';

export const elementwiseLogicGradients: GradientTable = {
  Select({ dy, inputs: [condition] }) {
    const zeros = zerosLike(dy);
    return [null, () => run('Select', [condition, dy, zeros]), () => run('Select', [condition, zeros, dy])];
  },

  SelectV2: ({ dy, inputs: [condition, x, y] }) => [
    null,
    () => unbroadcast(keepWhere(condition, dy), x),
    () => unbroadcast(zeroWhere(condition, dy), y),
  ],
};
