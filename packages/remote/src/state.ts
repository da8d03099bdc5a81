// The kinds of state that a function can take to a cluster, and the ops that hold each there.
import type { Graph, GraphTensor, Operation } from '@tensorweave/graph-core';
import { LookupTable, VariableResource } from '@tensorweave/kernels';
import { type DType, type Tensor, TensorweaveError } from '@tensorweave/tensor';

/** A local variable or table. Its content is a list of tensors. */
export interface State {
  readonly name: string;
  readonly dtypes: readonly DType[];
  /** Whether the cluster can change it. */
  readonly isMutable: boolean;
  /** Differs whenever the local content is to be sent again. Undefined while there is none. */
  token(): number | undefined;
  get(): Tensor[];
  set(content: readonly Tensor[]): void;
  declare(graph: Graph, sharedName: string): GraphTensor;
  read(handle: GraphTensor): readonly GraphTensor[];
  write(handle: GraphTensor, content: readonly GraphTensor[]): Operation;
}

function variableState(variable: VariableResource): State {
  const { name, dtype, shape } = variable;
  return {
    name,
    dtypes: [dtype],
    isMutable: true,
    token: () => (variable.value ? variable.revision : undefined),
    get: () => [variable.read()],
    set([value]) {
      variable.value = value;
    },
    declare: (graph, shared_name) =>
      graph.createOp('VarHandleOp', [], { attrs: { dtype, shape, shared_name } }).outputs[0],
    read: (handle) => handle.graph.createOp('ReadVariableOp', [handle], { attrs: { dtype } }).outputs,
    write: (handle, content) => handle.graph.createOp('AssignVariableOp', [handle, ...content]),
  };
}

function tableState(table: LookupTable): State {
  const { name, keyDType, valueDType, valueDims, isMutable } = table;
  const mutableType = valueDims.length > 0 ? 'MutableHashTableOfTensorsV2' : 'MutableHashTableV2';
  const attrs = {
    key_dtype: keyDType,
    value_dtype: valueDType,
    ...(valueDims.length > 0 && { value_shape: valueDims }),
  };
  const exported = { Tkeys: keyDType, Tvalues: valueDType };
  return {
    name,
    dtypes: [keyDType, valueDType],
    isMutable,
    token: () => (table.isInitialized ? 0 : undefined),
    get: () => table.export(),
    set: ([keys, values]) => table.import(keys, values),
    declare: (graph, shared_name) =>
      graph.createOp(isMutable ? mutableType : 'HashTableV2', [], { attrs: { ...attrs, shared_name } })
        .outputs[0],
    read: (handle) => handle.graph.createOp('LookupTableExportV2', [handle], { attrs: exported }).outputs,
    write: (handle, content) => handle.graph.createOp('LookupTableImportV2', [handle, ...content]),
  };
}

/** `resource` is what a resource tensor holds. */
export function stateOf(resource: object): State {
  if (resource instanceof VariableResource) return variableState(resource);
  if (resource instanceof LookupTable) return tableState(resource);
  throw new TensorweaveError(
    'UNIMPLEMENTED',
    'of the resources of this process, only variables and lookup tables can go to a cluster; ' +
      "pass a dataset's elements as arguments, not its iterator",
  );
}
