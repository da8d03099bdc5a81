import { type AttrsLike, resolveAttrs, standardOps } from '@tensorweave/op-defs';
import type { Tensor } from '@tensorweave/tensor';
import { type KernelContext, ResourceManager, standardKernels } from '../src/index.js';

/** A node of one op, which keeps its state from call to call. A call gives its first output. */
export function node(op: string, attrs: AttrsLike = {}): (...inputs: Tensor[]) => Tensor {
  let kept: unknown;
  const context: KernelContext = {
    nodeName: op,
    resources: new ResourceManager(),
    state<State>(create: () => State) {
      kept ??= create();
      return kept as State;
    },
    checkDeadline() {},
  };
  return (...inputs) => {
    const resolved = resolveAttrs(
      standardOps.get(op),
      inputs.map(({ dtype }) => dtype),
      attrs,
    );
    return [standardKernels.get(op)(inputs, resolved, context)].flat()[0];
  };
}
