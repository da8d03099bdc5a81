// Constant folding with plain kernels, so that a graph's shape functions see more values.
import type { Operation } from '@tensorweave/graph-core';
import { isBuiltInKernel, type KernelRegistry } from '@tensorweave/kernels';
import { isStandardOp } from '@tensorweave/op-defs';
import type { Tensor } from '@tensorweave/tensor';
import { Environment } from './environment.js';

/** The evaluator gives undefined for an op that is stateful, has no kernel, or whose kernel refuses the inputs. */
export function evaluatorWith(
  kernels: KernelRegistry,
): (op: Operation, inputs: readonly Tensor[]) => Tensor[] | undefined {
  let environment: Environment | undefined;
  return (op, inputs) => {
    const kernel = kernels.get(op.type);
    if (!kernel || !op.def || op.def.isStateful) return undefined;
    if (!isStandardOp(op) && isBuiltInKernel(op.type, kernel)) return undefined;
    environment ??= new Environment({ backend: 'reference' }, { kernels });
    try {
      return [kernel(inputs, op.attrs, environment.kernelContext(op.name, op))].flat();
    } catch {
      return undefined;
    }
  };
}
