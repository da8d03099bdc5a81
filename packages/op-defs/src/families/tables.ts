// Generated from TensorFlow 2.19's op registry by `npm run generate:op-defs`. Do not edit.
import type { OpTable } from '../signature.js';

export const tablesOps: OpTable = {
  AnonymousHashTable: 'stateful () -> (table_handle: resource); key_dtype: type; value_dtype: type',
  AnonymousMutableHashTable: 'stateful () -> (table_handle: resource); key_dtype: type; value_dtype: type',
  AnonymousMutableHashTableOfTensors: 'stateful () -> (table_handle: resource); key_dtype: type; value_dtype: type; value_shape: shape = []',
  HashTable: 'stateful () -> (table_handle: &string); container: string = ""; shared_name: string = ""; use_node_name_sharing: bool = false; key_dtype: type; value_dtype: type',
  HashTableV2: 'stateful () -> (table_handle: resource); container: string = ""; shared_name: string = ""; use_node_name_sharing: bool = false; key_dtype: type; value_dtype: type',
  InitializeTable: '(table_handle: &string, keys: Tkey, values: Tval) -> (); Tkey: type; Tval: type',
  InitializeTableFromTextFile: '(table_handle: &string, filename: string) -> (); key_index: int >= -2; value_index: int >= -2; vocab_size: int >= -1 = -1; delimiter: string = "\\t"; offset: int = 0',
  InitializeTableFromTextFileV2: 'stateful (table_handle: resource, filename: string) -> (); key_index: int >= -2; value_index: int >= -2; vocab_size: int >= -1 = -1; delimiter: string = "\\t"; offset: int = 0',
  InitializeTableV2: 'stateful (table_handle: resource, keys: Tkey, values: Tval) -> (); Tkey: type; Tval: type',
  LookupTableExport: '(table_handle: &string) -> (keys: Tkeys, values: Tvalues); Tkeys: type; Tvalues: type',
  LookupTableExportV2: 'stateful (table_handle: resource) -> (keys: Tkeys, values: Tvalues); Tkeys: type; Tvalues: type',
  LookupTableFind: '(table_handle: &string, keys: Tin, default_value: Tout) -> (values: Tout); Tin: type; Tout: type',
  LookupTableFindV2: 'stateful (table_handle: resource, keys: Tin, default_value: Tout) -> (values: Tout); Tin: type; Tout: type',
  LookupTableImport: '(table_handle: &string, keys: Tin, values: Tout) -> (); Tin: type; Tout: type',
  LookupTableImportV2: 'stateful (table_handle: resource, keys: Tin, values: Tout) -> (); Tin: type; Tout: type',
  LookupTableInsert: '(table_handle: &string, keys: Tin, values: Tout) -> (); Tin: type; Tout: type',
  LookupTableInsertV2: 'stateful (table_handle: resource, keys: Tin, values: Tout) -> (); Tin: type; Tout: type',
  LookupTableRemoveV2: 'stateful (table_handle: resource, keys: Tin) -> (); Tin: type',
  LookupTableSize: '(table_handle: &string) -> (size: int64)',
  LookupTableSizeV2: 'stateful (table_handle: resource) -> (size: int64)',
  MutableHashTable: 'stateful () -> (table_handle: &string); container: string = ""; shared_name: string = ""; use_node_name_sharing: bool = false; key_dtype: type; value_dtype: type',
  MutableHashTableOfTensors: 'stateful () -> (table_handle: &string); container: string = ""; shared_name: string = ""; use_node_name_sharing: bool = false; key_dtype: type; value_dtype: type; value_shape: shape = []',
  MutableHashTableOfTensorsV2: 'stateful () -> (table_handle: resource); container: string = ""; shared_name: string = ""; use_node_name_sharing: bool = false; key_dtype: type; value_dtype: type; value_shape: shape = []',
  MutableHashTableV2: 'stateful () -> (table_handle: resource); container: string = ""; shared_name: string = ""; use_node_name_sharing: bool = false; key_dtype: type; value_dtype: type',
};
