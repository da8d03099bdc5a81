// Special functions.
import { TensorShape } from '@tensorweave/tensor';
import { broadcastShape, unchangedShape } from '../common.js';
import type { ShapeTable } from '../shape-function.js';
import { mergeShapes } from '../vocabulary.js';

export const specialShapes: ShapeTable = {
  BesselI0: unchangedShape,
  BesselI1: unchangedShape,
  BesselI0e: unchangedShape,
  BesselI1e: unchangedShape,
  Erfinv: unchangedShape,
  Ndtri: unchangedShape,
  Lgamma: unchangedShape,
  Digamma: unchangedShape,
  NextAfter: broadcastShape,
  Polygamma: broadcastShape,
  Zeta: broadcastShape,
  Igamma: broadcastShape,
  Igammac: broadcastShape,
  IgammaGradA: broadcastShape,
  RandomGammaGrad: broadcastShape,

  Betainc(c) {
    const shaped = c.inputs.filter(({ rank }) => rank !== 0);
    return [shaped.length > 0 ? mergeShapes(shaped) : TensorShape.SCALAR];
  },
};
