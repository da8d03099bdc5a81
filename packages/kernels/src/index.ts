export { isBuiltInKernel } from './built-in.js';
export { LookupTable, type LookupTableOptions, tableOf } from './containers/lookup-table.js';
export { initializeTableFromText } from './containers/vocabulary.js';
export { printKernels } from './families/array/debug.js';
export * from './families.js';
export type { Kernel, KernelContext, KernelTable } from './kernel.js';
export { KernelRegistry } from './registry.js';
export {
  ANONYMOUS_NAME,
  handleTo,
  IteratorResource,
  ResourceManager,
  targetOf,
  VariableResource,
  variableOf,
} from './resources.js';
export { standardKernels } from './standard.js';
/** @internal */
export { isSparseSum, mayTakeSparse, sparseRowsOf, takesSparse } from './support/sparsity.js';
