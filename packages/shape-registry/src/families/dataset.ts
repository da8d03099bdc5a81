// The op by which a graph takes elements from a dataset's iterator.
import type { ShapeTable } from '../shape-function.js';

export const datasetShapes: ShapeTable = {
  IteratorGetNext: (c) => c.attrs.output_shapes,
};
