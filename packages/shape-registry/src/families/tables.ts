// Lookup tables. A table's handle data is its key and then its value.
import { mergeDims } from '@tensorweave/op-defs';
import { type DType, type GraphDType, invalidArgument, TensorShape } from '@tensorweave/tensor';
import { scalarShapes } from '../common.js';
import type { InferenceContext } from '../context.js';
import { handleTo } from '../handles.js';
import type { ShapeFunction, ShapeTable } from '../shape-function.js';
import { concatDims, withMinRank, withRank } from '../vocabulary.js';

type Context = InferenceContext<unknown>;

const table: ShapeFunction<{ key_dtype: DType; value_dtype: DType; value_shape?: TensorShape }> = (c) => {
  const { key_dtype, value_dtype, value_shape = TensorShape.SCALAR } = c.attrs;
  // Only a dense table has inputs: keys that mark its free buckets.
  return [
    handleTo({ dtype: key_dtype, shape: c.inputs[0] ?? [] }, { dtype: value_dtype, shape: value_shape }),
  ];
};

/** The first versions of the ops refer to a table by a container and a name. */
const NAME_PAIR = new TensorShape([2]);
const tableByName: ShapeFunction<unknown> = () => [NAME_PAIR];

function checkHandle(c: Context): void {
  c.input(0).merge(c.dtype(0) === 'string_ref' ? NAME_PAIR : c.dtype(0) === 'resource' ? [] : null);
}

/** The dims of one value of the table in input 0, which the op takes to be of these dtypes. */
function valueDims(c: Context, ...dtypes: [key: GraphDType, value: GraphDType]): TensorShape['dims'] {
  checkHandle(c);
  const entries = c.handleData(0)?.shapeAndType;
  if (entries?.length !== 2) return null;
  if (
    dtypes.some(
      (dtype, i) => dtype !== 'unknown' && entries[i].dtype !== 'unknown' && dtype !== entries[i].dtype,
    )
  ) {
    throw invalidArgument(
      `the table maps ${entries[0].dtype} to ${entries[1].dtype}, not ${dtypes.join(' to ')}`,
    );
  }
  return entries[1].shape.dims;
}

const find: ShapeFunction<{ Tin: DType; Tout: DType }> = (c) => {
  const [{ dims }, keyRank] = [c.input(1), c.handleData(0)?.shapeAndType[0]?.shape.rank ?? null];
  const outer = keyRank === null ? null : dims?.slice(0, dims.length - keyRank);
  return [concatDims(outer, valueDims(c, c.attrs.Tin, c.attrs.Tout))];
};

const exportEntries: ShapeFunction<{ Tkeys: DType; Tvalues: DType }> = (c) => {
  const dims = valueDims(c, c.attrs.Tkeys, c.attrs.Tvalues);
  // A dense table, whose handle looks like any other, exports matrices of buckets.
  return c.op === 'LookupTableExport' ? [[null], concatDims([null], dims)] : [null, null];
};

const onTable: ShapeFunction<unknown> = (c) => {
  checkHandle(c);
  return scalarShapes(c);
};

const initialize: ShapeFunction<unknown> = (c) => {
  c.input(2).merge(withRank(c.input(1), 1, 'keys'));
  return onTable(c);
};

const initializeFromFile: ShapeFunction<unknown> = (c) => {
  withRank(c.input(1), 0, 'filename');
  return onTable(c);
};

export const tablesShapes: ShapeTable = {
  HashTableV2: table,
  MutableHashTableV2: table,
  MutableHashTableOfTensorsV2: table,
  AnonymousHashTable: table,
  AnonymousMutableHashTable: table,
  AnonymousMutableHashTableOfTensors: table,
  MutableDenseHashTableV2: table,
  AnonymousMutableDenseHashTable: table,
  InitializeTableV2: initialize,
  InitializeTableFromTextFileV2: initializeFromFile,
  LookupTableInsertV2: onTable,
  LookupTableFindV2: find,
  LookupTableSizeV2: onTable,
  LookupTableExportV2: exportEntries,

  LookupTableImportV2(c) {
    const [count] = withRank(c.input(1), 1, 'keys');
    mergeDims(count, withMinRank(c.input(2), 1, 'values')?.[0] ?? null, 'the numbers of keys and values');
    return onTable(c);
  },

  LookupTableRemoveV2(c) {
    withMinRank(c.input(1), 1, 'keys');
    return onTable(c);
  },

  HashTable: tableByName,
  MutableHashTable: tableByName,
  MutableHashTableOfTensors: tableByName,
  InitializeTable: initialize,
  InitializeTableFromTextFile: initializeFromFile,
  LookupTableImport: onTable,
  LookupTableInsert: onTable,
  LookupTableFind: find,
  LookupTableSize: onTable,
  LookupTableExport: exportEntries,
};
