// Ops that pick elements by their order.
import { sub } from '@tensorweave/unified-api';
import type { Gradient, GradientTable } from '../gradient.js';
import { ungather } from '../support/gather.js';
import { castTo } from '../support/ops.js';
import { rankOf, shapeOf } from '../support/shapes.js';

/** The values are a gather along the last axis, with all other axes as the batch. */
const topK: Gradient<unknown> = ({ dy, inputs: [x], outputs: [, indices] }) =>
  ungather(dy, shapeOf(x), castTo(indices, 'int32'), sub(rankOf(x), 1), -1);

export const indexingOrderGradients: GradientTable = { TopK: topK, TopKV2: topK };
