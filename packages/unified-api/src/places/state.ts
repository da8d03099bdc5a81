// The kinds of state that a call can take to another place, behind one interface.
import { LookupTable, VariableResource } from '@tensorweave/kernels';
import { type DType, type Tensor, TensorweaveError } from '@tensorweave/tensor';

/** A variable or table. Its content is a list of tensors. */
export interface State {
  readonly resource: VariableResource | LookupTable;
  readonly dtypes: readonly DType[];
  /** Whether a call can change it. */
  readonly isMutable: boolean;
  /** Differs whenever the content may. Undefined while there is none. */
  token(): number | undefined;
  get(): Tensor[];
  set(content: readonly Tensor[]): void;
}

function variableState(variable: VariableResource): State {
  return {
    resource: variable,
    dtypes: [variable.dtype],
    isMutable: true,
    token: () => (variable.value ? variable.revision : undefined),
    get: () => [variable.read()],
    set([value]) {
      variable.value = value;
    },
  };
}

function tableState(table: LookupTable): State {
  return {
    resource: table,
    dtypes: [table.keyDType, table.valueDType],
    isMutable: table.isMutable,
    token: () => (table.isInitialized ? table.revision : undefined),
    get: () => table.export(),
    set: ([keys, values]) => table.import(keys, values),
  };
}

/** `resource` is what a resource tensor holds. `to` is the place, as messages call it: `to a cluster`. */
export function stateOf(resource: object, to = 'elsewhere'): State {
  if (resource instanceof VariableResource) return variableState(resource);
  if (resource instanceof LookupTable) return tableState(resource);
  throw new TensorweaveError(
    'UNIMPLEMENTED',
    `of the resources of this process, only variables and lookup tables can go ${to}; ` +
      "pass a dataset's elements as arguments, not its iterator",
  );
}
