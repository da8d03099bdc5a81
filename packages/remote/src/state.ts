// The ops that hold a variable or table on a cluster.
import type { Graph, GraphTensor, Operation } from '@tensorweave/graph-core';
import { type LookupTable, VariableResource } from '@tensorweave/kernels';
import type { State } from '@tensorweave/unified-api';

export interface StateOps {
  declare(graph: Graph, sharedName: string): GraphTensor;
  read(handle: GraphTensor): readonly GraphTensor[];
  write(handle: GraphTensor, content: readonly GraphTensor[]): Operation;
}

function variableOps({ dtype, shape }: VariableResource): StateOps {
  return {
    declare: (graph, shared_name) =>
      graph.createOp('VarHandleOp', [], { attrs: { dtype, shape, shared_name } }).outputs[0],
    read: (handle) => handle.graph.createOp('ReadVariableOp', [handle], { attrs: { dtype } }).outputs,
    write: (handle, content) => handle.graph.createOp('AssignVariableOp', [handle, ...content]),
  };
}

function tableOps({ keyDType, valueDType, valueDims, isMutable }: LookupTable): StateOps {
  const mutableType = valueDims.length > 0 ? 'MutableHashTableOfTensorsV2' : 'MutableHashTableV2';
  const attrs = {
    key_dtype: keyDType,
    value_dtype: valueDType,
    ...(valueDims.length > 0 && { value_shape: valueDims }),
  };
  const exported = { Tkeys: keyDType, Tvalues: valueDType };
  return {
    declare: (graph, shared_name) =>
      graph.createOp(isMutable ? mutableType : 'HashTableV2', [], { attrs: { ...attrs, shared_name } })
        .outputs[0],
    read: (handle) => handle.graph.createOp('LookupTableExportV2', [handle], { attrs: exported }).outputs,
    write: (handle, content) => handle.graph.createOp('LookupTableImportV2', [handle, ...content]),
  };
}

export function opsOf({ resource }: State): StateOps {
  return resource instanceof VariableResource ? variableOps(resource) : tableOps(resource);
}
