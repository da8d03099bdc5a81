// Reads the first checkpoint format: one table, whose values are slices of tensors as messages.
import { decodeTensor } from '@tensorweave/graph-core';
import { SavedTensorSlices, TensorShapeProto } from '@tensorweave/protos';
import { dtypeToNumber, errorAt, type Tensor } from '@tensorweave/tensor';
import { memoryOf } from '../elements.js';
import { checkBytes, dataLoss } from '../errors.js';
import { decode, storedDims, storedDType } from '../formats/messages.js';
import {
  blankTensor,
  checkTiling,
  pasteSlice,
  type Slice,
  sliceDims,
  sliceFromProto,
  sliceKey,
} from './slices.js';
import type { StoredTensor, TensorStore } from './store.js';
import type { Table } from './table-format.js';

interface Entry extends StoredTensor {
  readonly slices: readonly Slice[];
}

export class SliceTableReader implements TensorStore {
  readonly tensors = new Map<string, Entry>();

  constructor(
    private readonly table: Table,
    private readonly fileName: string,
  ) {
    const { meta } = decode(
      SavedTensorSlices,
      table.get('') ?? new Uint8Array(),
      `the header of ${fileName}`,
    );
    if (!meta) throw dataLoss(`${fileName} has no header`);
    for (const { name, type, shape, slice } of meta.tensor) {
      this.tensors.set(name, {
        dtype: storedDType(type),
        dims: storedDims(shape),
        slices: slice.map(sliceFromProto),
      });
    }
  }

  async read(names: readonly string[]): Promise<Map<string, Tensor>> {
    const entries = names.map((name) => this.tensors.get(name) as Entry);
    const memory = entries.reduce((sum, { dtype, dims }) => sum + memoryOf(dtype, dims), 0);
    checkBytes('maxWeightBytes', `the content of ${this.fileName}`, memory);
    return new Map(names.map((name, i) => [name, this.#assemble(name, entries[i])]));
  }

  #assemble(name: string, { dtype, dims, slices }: Entry): Tensor {
    try {
      checkTiling(slices, dims);
      const whole = blankTensor(dtype, dims);
      for (const slice of slices) {
        const bytes = this.table.get(sliceKey(name, slice));
        const proto = bytes && decode(SavedTensorSlices, bytes, 'a slice').data?.data;
        if (!proto) throw dataLoss('one of its slices is missing');
        // The message holds only the elements.
        proto.dtype = dtypeToNumber(dtype);
        proto.tensorShape = new TensorShapeProto({
          dim: sliceDims(slice, dims).map((size) => new TensorShapeProto.Dim({ size })),
        });
        pasteSlice(whole, slice, decodeTensor(proto));
      }
      return whole;
    } catch (cause) {
      throw errorAt(`tensor "${name}" in ${this.fileName}`, cause);
    }
  }
}
