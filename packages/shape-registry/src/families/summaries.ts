// Summaries for TensorBoard, each a serialized message, and their writers.
import { summariesOps } from '@tensorweave/op-defs';
import { byName } from '../by-name.js';
import type { ShapeTable } from '../shape-function.js';

export const summariesShapes: ShapeTable = /* @__PURE__ */ byName(summariesOps, []);
