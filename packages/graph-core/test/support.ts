// Short ways to build and describe graphs in tests.
import { createFunction, Graph, type GraphFunction, type GraphTensor } from '@tensorweave/graph-core';
import type { AttrsLike } from '@tensorweave/op-defs';
import { standardShapes } from '@tensorweave/shape-registry';
import { type DType, type ShapeLike, type TensorValue, tensor } from '@tensorweave/tensor';
import { expect } from 'vitest';

export function placeholder(
  graph: Graph,
  shape: ShapeLike,
  dtype: DType = 'float32',
  name = 'x',
): GraphTensor {
  return graph.createOp('Placeholder', [], { name, attrs: { dtype, shape } }).outputs[0];
}

export function constant(graph: Graph, value: TensorValue, dtype: DType = 'int32'): GraphTensor {
  return graph.createOp('Const', [], { attrs: { value: tensor(value, { dtype }) } }).outputs[0];
}

export function variable(graph: Graph, shape: ShapeLike): GraphTensor {
  return graph.createOp('VarHandleOp', [], { attrs: { dtype: 'float32', shape } }).outputs[0];
}

/** The first output of a new op in its inputs' graph. */
export function apply(type: string, inputs: GraphTensor[], attrs?: AttrsLike): GraphTensor {
  return inputs[0].graph.createOp(type, inputs, { attrs }).outputs[0];
}

/** A function whose parameters have these dtypes and unknown shapes. */
export function define(
  name: string,
  dtypes: DType[],
  build: (...inputs: GraphTensor[]) => GraphTensor[],
): GraphFunction {
  const body = new Graph();
  const inputs = dtypes.map((dtype) => placeholder(body, null, dtype));
  return createFunction(name, body, { inputs, outputs: build(...inputs) });
}

/** The standard shape functions, and the types of the ops that they have run for. */
export function loggedShapes() {
  const log: string[] = [];
  const shapes = standardShapes.extend();
  for (const op of standardShapes.list()) {
    const logged = (c) => {
      log.push(op);
      return standardShapes.lookup(op)(c);
    };
    shapes.register(op, logged, { replace: true });
  }
  return { shapes, log };
}

/** A node in the text format. Each attr is the text inside its `value { }`. */
export function node(
  name: string,
  op: string,
  inputs: string[] = [],
  attrs: Record<string, string> = {},
  field = 'node',
): string {
  const parts = [
    ...inputs.map((input) => `input: "${input}"`),
    ...Object.entries(attrs).map(([key, value]) => `attr { key: "${key}" value { ${value} } }`),
  ];
  return `${field} { name: "${name}" op: "${op}" ${parts.join(' ')} }\n`;
}

export const FLOAT = 'type: DT_FLOAT';
export const VERSIONS = 'versions { producer: 2129 }';
export const shapeText = (...dims: number[]): string =>
  `shape { ${dims.map((size) => `dim { size: ${size} }`).join(' ')} }`;

export function expectError(action: () => unknown, code: string, ...fragments: string[]): void {
  expect(action).toThrow(expect.objectContaining({ name: 'TensorweaveError', code }));
  for (const fragment of fragments) expect(action).toThrow(fragment);
}
