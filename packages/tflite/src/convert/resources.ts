// A model's variables and tables. Their handles are in the main graph, and functions capture them.
import type { BareGraph, GraphTensor } from '@tensorweave/graph-core';
import type { OpAttrsLike } from '@tensorweave/op-defs';
import { allocate, type DType, sizeOf, Tensor, TensorShape } from '@tensorweave/tensor';
import { string } from '../file/flatbuffer.js';
import type { Operator, Subgraph } from '../file/model.js';
import type { TensorInfo } from '../file/tensor-info.js';
import { opNameFor } from '../graph/builder.js';
import { isNarrowInteger } from '../graph/quantization.js';

export interface InitialValue {
  readonly handle: GraphTensor;
  readonly value: Tensor;
  readonly trainable: false;
}

type VariableType = {
  readonly dtype: DType;
  readonly shape: TensorShape;
};

/** A variable of quantized values keeps them in float32, so that no cast splits the compiled regions around it. */
export const variableDType = ({ dtype }: TensorInfo): DType => (isNarrowInteger(dtype) ? 'float32' : dtype);

function variableName({ options }: Operator): string {
  const { container, sharedName } = options({ container: string, sharedName: string });
  return container ? `${container}/${sharedName}` : sharedName;
}

/** VAR_HANDLE does not say what its variable holds, so that is taken from the operators that read and assign it. */
function variableTypes(subgraphs: readonly Subgraph[]): Map<string, VariableType> {
  const names = new Map<TensorInfo | undefined, string>();
  const types = new Map<string, VariableType>();
  for (const operator of subgraphs.flatMap(({ operators }) => operators)) {
    const { name, inputs, outputs } = operator;
    if (name === 'VAR_HANDLE') names.set(outputs[0], variableName(operator));
    const value = name === 'READ_VARIABLE' ? outputs[0] : name === 'ASSIGN_VARIABLE' ? inputs[1] : undefined;
    const variable = names.get(inputs[0]);
    if (!value || variable === undefined) continue;
    const shape = TensorShape.from(value.signature);
    types.set(variable, {
      dtype: variableDType(value),
      shape: types.get(variable)?.shape.relax(shape) ?? shape,
    });
  }
  return types;
}

export class Resources {
  readonly initialValues = new Map<GraphTensor, InitialValue>();
  /** By a variable's name, a table's id, or the tensor that is a recurrent operator's state. */
  readonly #handles = new Map<string | number | TensorInfo, GraphTensor>();
  readonly #types: ReadonlyMap<string, VariableType>;

  constructor(
    private readonly graph: BareGraph,
    subgraphs: readonly Subgraph[],
    private readonly spendOn: (info: TensorInfo) => void,
  ) {
    this.#types = variableTypes(subgraphs);
  }

  /** For a VAR_HANDLE operator. */
  variable(operator: Operator): GraphTensor {
    const name = variableName(operator);
    return this.#handle(
      name,
      'VarHandleOp',
      name,
      this.#types.get(name) ?? { dtype: 'float32', shape: null },
    );
  }

  state(info: TensorInfo): GraphTensor {
    const handle = this.#handle(info, 'VarHandleOp', info.name, { dtype: 'float32', shape: info.signature });
    if (!this.initialValues.has(handle)) {
      this.spendOn(info);
      this.initialize(handle, new Tensor('float32', info.dims, allocate('float32', sizeOf(info.dims))));
    }
    return handle;
  }

  table(id: number, attrs: OpAttrsLike<'HashTableV2'>): GraphTensor {
    return this.#handle(id, 'HashTableV2', `hash_table_${id}`, attrs);
  }

  initialize(handle: GraphTensor, value: Tensor): void {
    this.initialValues.set(handle, { handle, value, trainable: false });
  }

  #handle<Op extends 'VarHandleOp' | 'HashTableV2'>(
    key: string | number | TensorInfo,
    type: Op,
    name: string,
    attrs: OpAttrsLike<Op>,
  ): GraphTensor {
    const known = this.#handles.get(key);
    if (known) return known;
    const op = this.graph.createOp(type, [], { name: opNameFor(name), attrs });
    op.setAttr('shared_name', op.name);
    this.#handles.set(key, op.outputs[0]);
    return op.outputs[0];
  }
}
