// Building graph functions, afresh or from a copy of another.
import {
  createFunction,
  Graph,
  type GraphFunction,
  type GraphTensor,
  type Operation,
  topologicalOrder,
} from '@tensorweave/graph-core';
import type { HandleData } from '@tensorweave/handle-data';
import { foldWithKernels } from '@tensorweave/runtime';
import { baseDType, type GraphDType, TensorShape, TensorweaveError } from '@tensorweave/tensor';
import { type TensorHandle, uniqueFunctionName, withGraph } from '@tensorweave/unified-api';

/** What a parameter is known to be. A tensor will do. */
export interface Facts {
  readonly dtype: GraphDType;
  readonly shape: TensorShape;
  readonly handleData?: HandleData | undefined;
}

export const scalarOf = (dtype: GraphDType): Facts => ({ dtype, shape: TensorShape.SCALAR });

/** A function that is still being built. */
export class Draft {
  readonly graph: Graph;
  inputs: GraphTensor[] = [];
  outputs: GraphTensor[] = [];
  controlOutputs: Operation[] = [];
  readonly #name: string;
  readonly #copies = new Map<Operation, Operation>();

  /** The function will be named after `origin` and its `role`, and may use the same ops. */
  constructor(origin: Pick<GraphFunction, 'name' | 'graph'>, role: string) {
    const { ops, shapes, evaluator } = origin.graph;
    this.graph = foldWithKernels(new Graph({ ops, shapes, evaluator }));
    this.#name = uniqueFunctionName(`${origin.name.slice(0, 60)}_${role}`);
  }

  /** Starts from a copy of `fn`, or of some of its ops and those that they need. */
  static copyOf(fn: GraphFunction, role: string, roots: readonly Operation[] = fn.graph.operations): Draft {
    const draft = new Draft(fn, role);
    const copies = draft.#copies;
    const copyOf = ({ op, index }: GraphTensor): GraphTensor => {
      const copy = copies.get(op);
      if (copy) return copy.outputs[index];
      throw new TensorweaveError(
        'UNIMPLEMENTED',
        `function "${fn.name}" has a TF1 while loop where none can be differentiated`,
      );
    };
    for (const op of topologicalOrder(roots)) {
      const waitsFor = op.controlInputs.flatMap((other) => copies.get(other) ?? []);
      copies.set(op, draft.graph.copyOp(op, op.inputs.map(copyOf), waitsFor));
    }
    draft.inputs = fn.inputs.filter(({ op }) => copies.has(op)).map(copyOf);
    draft.outputs = fn.outputs.map(copyOf);
    draft.controlOutputs = fn.controlOutputs.flatMap((op) => copies.get(op) ?? []);
    return draft;
  }

  /** Whether this op of the function that was copied is in the copy. */
  hasCopied(op: Operation): boolean {
    return this.#copies.has(op);
  }

  /** A tensor with no value, which is not one of the parameters. */
  placeholder({ dtype, shape, handleData }: Facts): GraphTensor {
    const attrs = { dtype: baseDType(dtype), shape };
    const [tensor] = this.graph.createOp('Placeholder', [], { name: 'arg', attrs }).outputs;
    if (handleData) tensor.setHandleData(handleData);
    return tensor;
  }

  addParameter(facts: Facts): GraphTensor {
    const parameter = this.placeholder(facts);
    this.inputs.push(parameter);
    return parameter;
  }

  /** Runs `build` with the body as the current graph, and adds what it gives to the outputs. */
  addOutputs(build: () => readonly TensorHandle[]): this {
    const results = withGraph(this.graph, () => build().map((result) => inGraph(this.graph, result)));
    this.outputs = [...this.outputs, ...results];
    return this;
  }

  finish(): GraphFunction {
    return createFunction(this.#name, this.graph, this);
  }
}

/** A value becomes a constant. */
export function inGraph(graph: Graph, x: TensorHandle): GraphTensor {
  return 'op' in x ? x : graph.createOp('Const', [], { attrs: { value: x } }).outputs[0];
}

/** A function with a parameter for each of `parameters`, whose results `build` makes with op functions. */
export function defineFunction(
  origin: GraphFunction,
  role: string,
  parameters: readonly Facts[],
  build: (parameters: GraphTensor[]) => readonly TensorHandle[],
): GraphFunction {
  const draft = new Draft(origin, role);
  const inputs = parameters.map((facts) => draft.addParameter(facts));
  return draft.addOutputs(() => build(inputs)).finish();
}
