// Ops that turn serialized records into tensors.
import { decodeTensor, tensorToProto } from '@tensorweave/graph-core';
import { encodeMessage, TensorProto } from '@tensorweave/protos';
import { invalidArgument, Tensor } from '@tensorweave/tensor';
import { defineFamily } from '../built-in.js';
import type { KernelTable } from '../kernel.js';
import { scalarString } from '../support/strings.js';
import { parsingCsvKernels } from './parsing/csv.js';
import { parsingExampleKernels } from './parsing/examples.js';
import { parsingSequenceKernels } from './parsing/sequences.js';

export const parsingKernels: KernelTable = defineFamily(
  parsingExampleKernels,
  parsingSequenceKernels,
  parsingCsvKernels,
  {
    SerializeTensor: ([x]) => new Tensor('string', [], [encodeMessage(TensorProto, tensorToProto(x))]),

    ParseTensor([serialized], { out_type }) {
      const x = decodeTensor(scalarString(serialized, 'serialized'));
      if (x.dtype !== out_type)
        throw invalidArgument(`the serialized tensor must be ${out_type}, got ${x.dtype}`);
      return x;
    },
  },
);
