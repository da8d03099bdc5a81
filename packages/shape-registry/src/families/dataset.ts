// Datasets and their iterators. All but the elements are handles or counts.
import { datasetOps, type OpAttrs } from '@tensorweave/op-defs';
import { byName } from '../by-name.js';
import type { ShapeFunction, ShapeTable } from '../shape-function.js';

const element: ShapeFunction<OpAttrs['IteratorGetNext']> = (c) => c.attrs.output_shapes;

export const datasetShapes: ShapeTable = /* @__PURE__ */ byName(datasetOps, [
  [/Next(Sync|From|$)|^Reduce|(Single|Get|Uncompress)Element/, element],
  [/^SerializeIterator/, () => [[null]]],
]);
