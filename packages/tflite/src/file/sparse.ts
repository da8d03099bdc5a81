// TFLite's sparse tensors: a tree with a level for each axis, then for each axis of a block, in any order.
// A level is dense or compressed (CSR), and the leaves are the stored elements.
import { sizeOf } from '@tensorweave/tensor';
import { corrupt, itemAt } from '../errors.js';
import { int32, type Union, uint8, uint16, vectorOf } from './flatbuffer.js';
import type { SparsityTable } from './schema.js';

const INDEX_TYPES = [int32, uint16, uint8];

const indexVector = (type: number, vector: Union): number[] =>
  vector({ values: vectorOf(itemAt(INDEX_TYPES, type - 1, 'index type')) }).values;

/** How many indices each level has, and how far apart they are in the dense tensor. */
function levelsOf(
  dims: readonly number[],
  { traversalOrder, blockMap, dimMetadata }: SparsityTable,
): { extent: number; stride: number }[] {
  const axes = dims.map((extent, axis) => ({ extent, stride: sizeOf(dims.slice(axis + 1)) }));
  const count = dims.length + blockMap.length;
  const isComplete = [dimMetadata.length, traversalOrder.length, new Set(traversalOrder).size].every(
    (length) => length === count,
  );
  if (!isComplete || blockMap.length > dims.length)
    throw corrupt(`a sparse tensor of rank ${dims.length} has ${dimMetadata.length} levels`);
  for (const [i, axis] of blockMap.entries()) {
    const { extent, stride } = itemAt(axes, axis, 'axis');
    const block = itemAt(dimMetadata, traversalOrder.indexOf(dims.length + i), 'level').denseSize;
    if (block < 1 || extent % block !== 0) throw corrupt(`blocks of ${block} do not fill a dim of ${extent}`);
    axes[axis] = { extent: extent / block, stride: stride * block };
    axes.push({ extent: block, stride });
  }
  return traversalOrder.map((axis) => itemAt(axes, axis, 'axis'));
}

/** The index in the dense tensor of each stored element, of which there are `most` at most. */
export function densePositions(dims: readonly number[], sparsity: SparsityTable, most: number): number[] {
  const levels = levelsOf(dims, sparsity).map((level, i) => {
    const { isCompressed, segmentsType, segments, indicesType, indices } = sparsity.dimMetadata[i];
    const compressed = isCompressed && {
      segments: indexVector(segmentsType, segments),
      indices: indexVector(indicesType, indices),
    };
    return { ...level, compressed };
  });
  // Each node is backed by a segment of a later level or by an element, so the file's size bounds the work.
  const mostNodes = Math.max(
    most,
    ...levels.map(({ compressed }) => (compressed ? compressed.segments.length : 0)),
  );

  let nodes = [0];
  for (const { extent, stride, compressed } of levels) {
    const children: number[] = [];
    for (const [parent, position] of nodes.entries()) {
      const [start, end] = compressed ? compressed.segments.slice(parent, parent + 2) : [0, extent];
      if (!(end >= start && children.length + end - start <= mostNodes))
        throw corrupt('the segments of a sparse tensor do not fit its elements');
      for (let i = start; i < end; i++) {
        const index = compressed ? compressed.indices[i] : i;
        if (!(index >= 0 && index < extent))
          throw corrupt(`a sparse tensor has index ${index} in a dim of ${extent}`);
        children.push(position + index * stride);
      }
    }
    nodes = children;
  }
  return nodes;
}
