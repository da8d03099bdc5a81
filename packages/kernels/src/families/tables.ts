// Lookup tables. The first versions of the ops pass a table by reference, which at run time is its handle too.

import { type DType, invalidArgument, isComplex, type Tensor, type TensorShape } from '@tensorweave/tensor';
import { defineFamily } from '../built-in.js';
import { DenseTable } from '../containers/dense-table.js';
import { LookupTable, tableOf } from '../containers/lookup-table.js';
import type { Kernel, KernelTable } from '../kernel.js';
import { handleTo } from '../resources.js';
import { requireRank } from '../support/operands.js';
import { scalar } from '../support/results.js';

interface TableAttrs {
  readonly key_dtype: DType;
  readonly value_dtype: DType;
  readonly value_shape?: TensorShape;
  /** Only a dense table has these, and inputs. */
  readonly initial_num_buckets?: number;
  readonly max_load_factor?: number;
}

interface SharedTableAttrs extends TableAttrs {
  readonly container: string;
  readonly shared_name: string;
  readonly use_node_name_sharing: boolean;
}

const KEY_DTYPES: readonly DType[] = ['int32', 'int64', 'string'];

function createTable(
  name: string,
  attrs: TableAttrs,
  isMutable: boolean,
  [emptyKey, deletedKey]: readonly Tensor[],
): LookupTable {
  const { key_dtype: keyDType, value_dtype: valueDType, value_shape } = attrs;
  if (!KEY_DTYPES.includes(keyDType) || isComplex(valueDType)) {
    throw invalidArgument(`a table cannot map ${keyDType} to ${valueDType}`);
  }
  const valueDims = value_shape ? value_shape.knownDims : [];
  if (!valueDims) throw invalidArgument(`value_shape must be fully known, got ${value_shape}`);
  const options = { keyDType, valueDType, valueDims, isMutable };
  if (!emptyKey) return new LookupTable(name, options);
  const { initial_num_buckets: bucketCount = 0, max_load_factor: maxLoadFactor = 0 } = attrs;
  return new DenseTable(name, { ...options, emptyKey, deletedKey, bucketCount, maxLoadFactor });
}

/** A table with no name to share it by belongs to its node. */
const sharedTable =
  (isMutable: boolean): Kernel<SharedTableAttrs> =>
  (inputs, attrs, context) => {
    const name = attrs.shared_name || context.nodeName;
    const create = (): LookupTable => createTable(name, attrs, isMutable, inputs);
    const isShared = attrs.shared_name !== '' || attrs.use_node_name_sharing;
    // A table and a variable may have the same name.
    const table = isShared
      ? context.resources.getOrCreate(`tables:${attrs.container}`, name, create)
      : context.state(create);
    const handle = handleTo(table);
    tableOf(handle).checkDTypes(attrs.key_dtype, attrs.value_dtype);
    return handle;
  };

const anonymousTable =
  (isMutable: boolean): Kernel<TableAttrs> =>
  (inputs, attrs, { nodeName }) =>
    handleTo(createTable(nodeName, attrs, isMutable, inputs));

/** An op with no output. */
const edit =
  (change: (table: LookupTable, keys: Tensor, values: Tensor) => void): Kernel<unknown> =>
  ([handle, keys, values]) => {
    change(tableOf(handle), keys, values);
    return [];
  };

const initialize = edit((table, keys, values) => {
  if (table.isMutable) throw invalidArgument(`table "${table.name}" is mutable, so it takes no initializer`);
  requireRank(keys, 1, 'keys');
  table.import(keys, values);
});

const importEntries = edit((table, keys, values) => table.import(keys, values));
const insert = edit((table, keys, values) => table.insert(keys, values));
const find: Kernel<unknown> = ([handle, keys, defaults]) => tableOf(handle).find(keys, defaults);
const size: Kernel<unknown> = ([handle]) => scalar('int64', tableOf(handle).size);

const exportEntries: Kernel<{ Tkeys: DType; Tvalues: DType }> = ([handle], { Tkeys, Tvalues }) => {
  const table = tableOf(handle);
  table.checkDTypes(Tkeys, Tvalues);
  return table instanceof DenseTable ? table.buckets() : table.export();
};

export const tablesKernels: KernelTable = defineFamily({
  HashTableV2: sharedTable(false),
  MutableHashTableV2: sharedTable(true),
  MutableHashTableOfTensorsV2: sharedTable(true),
  AnonymousHashTable: anonymousTable(false),
  AnonymousMutableHashTable: anonymousTable(true),
  AnonymousMutableHashTableOfTensors: anonymousTable(true),
  MutableDenseHashTableV2: sharedTable(true),
  AnonymousMutableDenseHashTable: anonymousTable(true),
  InitializeTableV2: initialize,
  LookupTableImportV2: importEntries,
  LookupTableInsertV2: insert,
  LookupTableRemoveV2: edit((table, keys) => table.remove(keys)),
  LookupTableFindV2: find,
  LookupTableSizeV2: size,
  LookupTableExportV2: exportEntries,

  HashTable: sharedTable(false),
  MutableHashTable: sharedTable(true),
  MutableHashTableOfTensors: sharedTable(true),
  InitializeTable: initialize,
  LookupTableImport: importEntries,
  LookupTableInsert: insert,
  LookupTableFind: find,
  LookupTableSize: size,
  LookupTableExport: exportEntries,
});
