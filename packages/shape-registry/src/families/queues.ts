// TensorFlow 1's input pipelines: queues, staging areas, and the readers that take file names from a queue.
import { type OpAttrs, queuesOps } from '@tensorweave/op-defs';
import type { Dim } from '@tensorweave/tensor';
import { byName } from '../by-name.js';
import { countInput, unknownShapes } from '../common.js';
import type { InferenceContext } from '../context.js';
import { handleTo } from '../handles.js';
import type { ShapeFunction, ShapeTable } from '../shape-function.js';
import { concatDims } from '../vocabulary.js';

const queue: ShapeFunction<OpAttrs['FIFOQueueV2']> = ({ attrs }) => [
  attrs.shapes.length > 0
    ? handleTo(...attrs.shapes.map((shape, i) => ({ shape, dtype: attrs.component_types[i] })))
    : [],
];

function dequeued(c: InferenceContext<unknown>, ...batch: Dim[]) {
  const components = c.handleData(0)?.shapeAndType;
  return Array.from({ length: c.outputCount }, (_, i) => concatDims(batch, components?.[i]?.shape.dims));
}

export const queuesShapes: ShapeTable = /* @__PURE__ */ byName(queuesOps, [
  // The first versions refer to a queue or a reader by a container and a name.
  [/(Queue|Reader)$/, () => [[2]]],
  [/Peek|Unstage|RecordInput/, unknownShapes],
  [/(FIFO|Shuffle)QueueV2/, queue],
  [/DequeueMany/, (c) => dequeued(c, countInput(c, 1, 'n'))],
  [/DequeueUpTo/, (c) => dequeued(c, null)],
  [/Dequeue/, (c) => dequeued(c)],
  [/UpTo/, () => [[null], [null]]],
]);
