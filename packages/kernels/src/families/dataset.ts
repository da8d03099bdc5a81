// The op by which a graph takes elements from a dataset's iterator.
import { invalidArgument, type Tensor, TensorweaveError } from '@tensorweave/tensor';
import { defineFamily } from '../built-in.js';
import type { KernelTable } from '../kernel.js';
import { IteratorResource, targetOf } from '../resources.js';

export const datasetKernels: KernelTable = defineFamily({
  IteratorGetNext([handle], { output_types, output_shapes }) {
    const element = targetOf(handle, IteratorResource, 'an iterator').next();
    if (!element)
      throw new TensorweaveError('OUT_OF_RANGE', 'the iterator has reached the end of its dataset');
    const fits = ({ dtype, shape }: Tensor, i: number): boolean =>
      dtype === output_types[i] && shape.isCompatibleWith(output_shapes[i]);
    if (element.length === output_types.length && element.every(fits)) return element;
    const got = element.map(({ dtype, shape }) => `${dtype}${shape}`).join(', ');
    throw invalidArgument(
      `expected an element of dtypes ${output_types} and shapes ${output_shapes}, got ${got}`,
    );
  },
});
