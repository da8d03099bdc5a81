// Ops on the bits of a value.
import { bitcastDims } from '@tensorweave/op-defs';
import { broadcastShape, unchangedShape } from '../common.js';
import type { ShapeTable } from '../shape-function.js';

export const bitwiseShapes: ShapeTable = {
  BitwiseAnd: broadcastShape,
  BitwiseOr: broadcastShape,
  BitwiseXor: broadcastShape,
  LeftShift: broadcastShape,
  RightShift: broadcastShape,
  Invert: unchangedShape,
  PopulationCount: unchangedShape,

  Bitcast(c) {
    const { dims } = c.input(0);
    return [dims && bitcastDims(dims, c.attrs.T, c.attrs.type)];
  },
};
