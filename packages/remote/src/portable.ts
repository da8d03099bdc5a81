// Exports a graph so that TensorFlow's distributed runtime reads it as a local session does.

import { type Graph, type Operation, toGraphDef } from '@tensorweave/graph-core';
import { traitsOf } from '@tensorweave/op-defs';
import { AttrValue, type GraphDef, type NodeDef } from '@tensorweave/protos';
import { encodeUtf8, invalidArgument } from '@tensorweave/tensor';

function adapt({ name, op, attr }: NodeDef): void {
  // TensorFlow would make one variable of all those that have no shared name.
  if (op === 'VarHandleOp' && !attr.shared_name?.s?.length)
    attr.shared_name = new AttrValue({ s: encodeUtf8(name) });
  const { functional } = traitsOf(op);
  // Only as Switch and Merge nodes can a branch or a loop's body span tasks. Python's client asks for this too.
  if (functional && functional !== 'call') attr._lower_using_switch_merge ??= new AttrValue({ b: true });
}

function checkNotLocalState({ type, name, attrs }: Operation): void {
  if (type !== 'Const' || attrs.dtype !== 'resource') return;
  throw invalidArgument(
    `"${name}" stands for a variable or table of this process, which a graph cannot take to a cluster. ` +
      'Create the variable inside withGraph, or run a function with Cluster, which sends those that it uses',
  );
}

export function portableGraphDef(graph: Graph): GraphDef {
  graph.operations.forEach(checkNotLocalState);
  const graphDef = toGraphDef(graph);
  graphDef.node.forEach(adapt);
  for (const { nodeDef } of graphDef.library?.function ?? []) nodeDef.forEach(adapt);
  return graphDef;
}
