// A TensorArray as a list, which takes the place of its flow. A list is a value, so its ops can be replayed.
import type { GraphTensor, Operation } from '@tensorweave/graph-core';
import type { DType, TensorShape } from '@tensorweave/tensor';
import type { TensorHandle } from '@tensorweave/unified-api';
import { ints, run, runAll } from '../support/ops.js';

/** The TensorArrayV3 that made the array which `op` makes or takes. */
export function arrayOf(op: Operation): Operation | undefined {
  if (!/^TensorArray(Read|Write|Gather|Scatter|Concat|Split|Size|Close)?V3$/.test(op.type)) return undefined;
  if (op.type === 'TensorArrayV3') return op;
  let origin = op.inputs[0].op;
  while (/^(Enter|Switch|Identity)$/.test(origin.type)) origin = origin.inputs[0].op;
  return origin.type === 'TensorArrayV3' ? origin : undefined;
}

/** What stands for the outputs of `op`, an op on `array`. The handle becomes a number that nothing reads. */
export function onList(
  op: Operation,
  { attrs }: Operation,
  inputs: readonly GraphTensor[],
): readonly TensorHandle[] {
  const [[, first, second], list] = [inputs, inputs[inputs.length - 1]];
  const typed = { element_dtype: attrs.dtype as DType };
  const { dims } = (attrs.element_shape as TensorShape).merge(
    op.type === 'TensorArrayGatherV3' ? (op.attrs.element_shape as TensorShape) : null,
  );
  const shape = dims?.map((dim) => dim ?? -1) ?? -1;
  switch (op.type) {
    case 'TensorArrayV3':
      return [run('Identity', [inputs[0]]), run('TensorListReserve', [shape, inputs[0]], typed)];
    case 'TensorArrayReadV3':
      return runAll('TensorListGetItem', [list, first, shape], typed);
    case 'TensorArrayGatherV3':
      return runAll('TensorListGather', [list, first, shape], typed);
    case 'TensorArrayConcatV3':
      return runAll('TensorListConcatV2', [list, shape, ints([], 'int64')], typed);
    case 'TensorArrayWriteV3':
      return runAll('TensorListSetItem', [list, first, second], {
        resize_if_index_out_of_bounds: attrs.dynamic_size,
      });
    case 'TensorArrayScatterV3':
      return runAll('TensorListScatterIntoExistingList', [list, second, first]);
    case 'TensorArraySplitV3':
      return runAll('TensorListSplit', [first, shape, second]);
    case 'TensorArraySizeV3':
      return runAll('TensorListLength', [list]);
    default:
      return runAll('Identity', [inputs[0]]);
  }
}
