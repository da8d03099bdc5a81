// Ops that read and write files, which every SavedModel has for its checkpoint.
import { type Dim, decodeUtf8, invalidArgument, TensorShape } from '@tensorweave/tensor';
import { scalarShapes } from '../common.js';
import type { InferenceContext } from '../context.js';
import type { ShapeFunction, ShapeTable } from '../shape-function.js';
import { withMaxRank, withRank } from '../vocabulary.js';

type Context = InferenceContext<unknown>;

function checkScalars(c: Context): void {
  for (const [i, shape] of c.inputs.entries()) withRank(shape, 0, `input ${i}`);
}

const ofScalars: ShapeFunction<unknown> = (c) => {
  checkScalars(c);
  return scalarShapes(c);
};

/** A path, and then some lists of strings with an item for each of `count` tensors. */
function checkNames(c: Context, lists: number, count: number): void {
  withRank(c.input(0), 0, 'the path');
  for (let i = 1; i <= lists; i++) c.input(i).merge([count]);
}

const save =
  (lists: number): ShapeFunction<unknown> =>
  (c) => {
    checkNames(c, lists, c.inputs.length - 1 - lists);
    return [];
  };

/** '4 5 0,2:-' is rows 0 and 1 of a [4,5] tensor, so [2,5]. An empty spec is a whole tensor, of any shape. */
function sliceShape(spec: string): TensorShape {
  if (spec === '') return TensorShape.UNKNOWN;
  const words = spec.split(' ');
  const extents = (words.pop() ?? '').split(':');
  const dims = extents.map((extent, axis): Dim => {
    const size = Number(words[axis]);
    const [start, length] = extent === '-' ? [0, size] : extent.split(',').map(Number);
    if (words.length === extents.length && start >= 0 && start + length <= size) return length;
    throw invalidArgument(`"${spec}" is not a shape followed by a slice of it, such as "4 5 0,2:-"`);
  });
  return new TensorShape(dims);
}

function restoredShapes(c: Context): TensorShape[] {
  const specs = c.constant(2)?.values as Uint8Array[] | undefined;
  return Array.from({ length: c.outputCount }, (_, i) => sliceShape(specs ? decodeUtf8(specs[i]) : ''));
}

export const ioShapes: ShapeTable = {
  Save: save(1),
  SaveSlices: save(2),
  SaveV2: save(2),
  ShardedFilename: ofScalars,
  ShardedFilespec: ofScalars,
  ReadFile: ofScalars,
  WriteFile: ofScalars,

  Restore(c) {
    checkScalars(c);
    return [null];
  },

  RestoreSlice(c) {
    checkScalars(c);
    return restoredShapes(c);
  },

  RestoreV2(c) {
    checkNames(c, 2, c.outputCount);
    return restoredShapes(c);
  },

  MergeV2Checkpoints(c) {
    withRank(c.input(0), 1, 'checkpoint_prefixes');
    withRank(c.input(1), 0, 'destination_prefix');
    return [];
  },

  MatchingFiles(c) {
    withMaxRank(c.input(0), 1, 'pattern');
    return [[null]];
  },
};
