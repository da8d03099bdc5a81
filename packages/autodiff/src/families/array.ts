// Identities, shapes, constants and broadcasts.

import { eagerCustomGradient } from '../calls/custom.js';
import { type Gradient, type GradientTable, NOT_DIFFERENTIABLE } from '../gradient.js';
import { run } from '../support/ops.js';
import { rangeTo, rankOf, reshapeLike, unbroadcast } from '../support/shapes.js';

const passOn: Gradient<unknown> = ({ dy }) => dy;
const reshapeBack: Gradient<unknown> = ({ dy, inputs: [x] }) => reshapeLike(dy, x);

export const arrayGradients: GradientTable = {
  Identity: passOn,
  PlaceholderWithDefault: passOn,
  EnsureShape: passOn,
  IdentityN: (c) => eagerCustomGradient(c) ?? c.dys,

  Reshape: reshapeBack,
  ExpandDims: reshapeBack,
  Squeeze: reshapeBack,

  BroadcastTo: ({ dy, inputs: [x] }) => unbroadcast(dy, x),
  Fill: ({ dy }) => [null, run('Sum', [dy, rangeTo(rankOf(dy))])],

  StopGradient: NOT_DIFFERENTIABLE,
  ZerosLike: NOT_DIFFERENTIABLE,
  OnesLike: NOT_DIFFERENTIABLE,
  Range: NOT_DIFFERENTIABLE,
};
