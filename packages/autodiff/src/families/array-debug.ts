// Identities that check, print, copy or refuse.
import { TensorweaveError } from '@tensorweave/tensor';
import type { Gradient, GradientTable } from '../gradient.js';
import { run } from '../support/ops.js';

const passOn: Gradient<unknown> = ({ dy }) => dy;

export const arrayDebugGradients: GradientTable = {
  Print: passOn,
  Snapshot: passOn,
  DeepCopy: passOn,
  GuaranteeConst: passOn,

  CheckNumerics: ({ dy, attrs }) =>
    run('CheckNumerics', [dy], { message: `in the gradient: ${attrs.message}` }),

  PreventGradient({ attrs: { message } }) {
    throw new TensorweaveError('NOT_FOUND', `the gradient has been disabled${message ? `: ${message}` : ''}`);
  },
};
