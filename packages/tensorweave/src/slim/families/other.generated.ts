// Generated from the op families by `npm run generate:op-defs`. Do not edit.
import { datasetOps, distributionsOps, quantizedOps, queuesOps, summariesOps, otherOps, type OpTable } from '@tensorweave/op-defs';
import { datasetShapes, distributionsShapes, quantizedShapes, queuesShapes, summariesShapes, type ShapeTable } from '@tensorweave/shape-registry';

export const signatures: OpTable = /* @__PURE__ */ Object.assign({}, datasetOps, distributionsOps, quantizedOps, queuesOps, summariesOps, otherOps);
export const shapes: ShapeTable = /* @__PURE__ */ Object.assign({}, datasetShapes, distributionsShapes, quantizedShapes, queuesShapes, summariesShapes);
