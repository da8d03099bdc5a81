// String ops. How many pieces or characters a string has is never known ahead.

import { formatLiterals } from '@tensorweave/op-defs';
import { dtypeSize, invalidArgument, TensorShape } from '@tensorweave/tensor';
import { unchangedShape } from '../common.js';
import type { ShapeFunction, ShapeTable } from '../shape-function.js';
import {
  broadcastShapes,
  concatDims,
  divideDim,
  mergeShapes,
  sumOfDims,
  withMinRank,
  withRank,
} from '../vocabulary.js';
import { reduction } from './reduction.js';
import { unsorted } from './segment.js';

const split: ShapeFunction<unknown> = (c) => {
  withRank(c.input(0), 1);
  withRank(c.input(1), 0, 'the separator');
  return [[null, 2], [null], [2]];
};

const rowSplitsOf = (strings: TensorShape) => [sumOfDims([strings.size, 1])];

export const stringsShapes: ShapeTable = {
  AsString: unchangedShape,
  DecodeBase64: unchangedShape,
  EncodeBase64: unchangedShape,
  StringLength: unchangedShape,
  StringLower: unchangedShape,
  StringStrip: unchangedShape,
  StringToHashBucket: unchangedShape,
  StringToHashBucketFast: unchangedShape,
  StringToHashBucketStrong: unchangedShape,
  StringToNumber: unchangedShape,
  StringUpper: unchangedShape,
  UnicodeScript: unchangedShape,
  UnsortedSegmentJoin: unsorted,
  UnicodeTranscode: unchangedShape,
  ReduceJoin: reduction,
  StringSplit: split,
  StringSplitV2: split,
  DecodeRaw: (c) => [concatDims(c.input(0).dims, [null])],
  UnicodeDecode: (c) => [rowSplitsOf(c.input(0)), [null]],
  UnicodeDecodeWithOffsets: (c) => [rowSplitsOf(c.input(0)), [null], [null]],

  DecodePaddedRaw(c) {
    const length = divideDim(c.int(1) ?? null, dtypeSize(c.attrs.out_type), 'fixed_length');
    return [concatDims(c.input(0).dims, [length])];
  },

  Fingerprint(c) {
    if ((c.constant(1)?.array() ?? 'farmhash64') !== 'farmhash64')
      throw invalidArgument('method must be "farmhash64"');
    return [[withMinRank(c.input(0), 1)?.[0] ?? null, 8]];
  },

  StringJoin(c) {
    const others = c.inputs.filter(({ rank }) => rank !== 0);
    return [others.length > 0 ? mergeShapes(others) : TensorShape.SCALAR];
  },

  StringFormat({ attrs: { template, placeholder }, inputs }) {
    formatLiterals(template, placeholder, inputs.length);
    return [[]];
  },

  StringNGrams(c) {
    withRank(c.input(0), 1, 'data');
    return [[null], withRank(c.input(1), 1, 'data_splits')];
  },

  Substr(c) {
    const [input, pos, len] = c.inputs;
    // TensorFlow wants the two to be known alike, not merely compatible.
    if (pos.dims?.some((dim, axis) => dim !== (len.dims?.[axis] ?? null))) {
      throw invalidArgument(`pos and len must have the same shape, got ${pos} and ${len}`);
    }
    pos.merge(len);
    return [broadcastShapes(input, pos)];
  },

  UnicodeEncode(c) {
    withRank(c.input(0), 1, 'input_values');
    const [count] = withRank(c.input(1), 1, 'input_splits');
    if (count === 0) throw invalidArgument('input_splits must not be empty');
    return [[sumOfDims([count, -1])]];
  },
};
