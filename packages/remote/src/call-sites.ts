// The ops that call functions on a cluster: one for each function, device and set of resources.
import type { Graph, GraphFunction, GraphTensor, Operation } from '@tensorweave/graph-core';

export class CallSites {
  readonly #byFunction = new Map<GraphFunction, Map<string, Operation>>();

  constructor(private readonly graph: Graph) {}

  /** `handles` has the resource for each input of `fn` that takes one. The call's other inputs are placeholders. */
  of(fn: GraphFunction, handles: readonly (GraphTensor | undefined)[], device: string): Operation {
    const sites = this.#byFunction.get(fn) ?? new Map<string, Operation>();
    const key = `${device} ${handles.map((handle) => handle?.name).join()}`;
    const site = sites.get(key) ?? this.#create(fn, handles, device);
    this.#byFunction.set(fn, sites.set(key, site));
    return site;
  }

  #create(fn: GraphFunction, handles: readonly (GraphTensor | undefined)[], device: string): Operation {
    const { graph } = this;
    // A loop runs where its inputs are, so they are on the call's device too.
    const inputs = fn.inputs.map(
      ({ dtype, shape }, i) =>
        handles[i] ??
        graph.createOp('Placeholder', [], { name: 'argument', attrs: { dtype, shape }, device }).outputs[0],
    );
    const attrs = { f: fn, Tout: fn.outputs.map(({ dtype }) => dtype) };
    return graph.createOp('StatefulPartitionedCall', inputs, { name: 'call', attrs, device });
  }
}
