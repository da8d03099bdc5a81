// Lends the plain kernels to graph-core, so that shape functions see more constant values.
import type { Operation } from '@tensorweave/graph-core';
import type { Tensor } from '@tensorweave/tensor';
import { Environment } from './environment.js';

let environment: Environment | undefined;

/** The outputs of a stateless op for constant inputs; undefined if it has no kernel or its kernel refuses them. */
export function evaluateConstantOp(op: Operation, inputs: readonly Tensor[]): Tensor[] | undefined {
  environment ??= new Environment({ backend: 'reference' });
  const kernel = environment.kernels.get(op.type);
  if (!kernel || !op.def || op.def.isStateful) return undefined;
  try {
    return [kernel(inputs, op.attrs, environment.kernelContext(op.name, op))].flat();
  } catch {
    return undefined;
  }
}
