// The ops that fill a table from one of the model's assets. They are apart, since they bring the code of tables with them.
import { initializeTableFromText, type KernelTable, tableOf } from '@tensorweave/kernels';
import { errorAt } from '@tensorweave/tensor';
import { type ModelStore, textOf } from './file-kernels.js';

export function vocabularyKernels(store: ModelStore): KernelTable {
  const initializeTable: KernelTable['InitializeTableFromTextFileV2'] = ([table, filename], attrs) => {
    const content = store.asset(filename);
    try {
      initializeTableFromText(tableOf(table), content, attrs);
    } catch (cause) {
      throw errorAt(textOf(filename), cause);
    }
    return [];
  };
  return { InitializeTableFromTextFile: initializeTable, InitializeTableFromTextFileV2: initializeTable };
}
