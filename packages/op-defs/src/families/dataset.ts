// Generated from TensorFlow 2.19's op registry by `npm run generate:op-defs`. Do not edit.
import type { OpTable } from '../signature.js';

export const datasetOps: OpTable = {
  IteratorGetNext: 'stateful (iterator: resource) -> (components: output_types); output_types: type[] >= 1; output_shapes: shape[] >= 1',
};
