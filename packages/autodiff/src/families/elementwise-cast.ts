// Casts. One to or from an integer or a bool is never asked for its gradient.
import type { GradientTable } from '../gradient.js';
import { castTo, dtypeOf } from '../support/ops.js';

export const elementwiseCastGradients: GradientTable = {
  Cast: ({ dy, inputs: [x] }) => castTo(dy, dtypeOf(x)),
};
