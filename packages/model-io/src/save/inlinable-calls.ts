// Grappler inlines a stateful call only if a control edge leaves it, and first drops any that doubles a data edge.
// `tf.gradients` in a Session cannot differentiate the calls that remain. So, as in Python, the edge goes through a NoOp.
import { type FunctionDef, NodeDef } from '@tensorweave/protos';

const DONE = '/tensorweave_done';

/** Edits the function in place. */
export function keepCallsInlinable({ nodeDef }: FunctionDef): void {
  const edges = new Set(
    nodeDef.filter(({ op }) => op === 'StatefulPartitionedCall').map(({ name }) => `^${name}`),
  );
  const rerouted = new Set<string>();
  for (const node of nodeDef.filter(({ op }) => op === 'Identity')) {
    for (const edge of node.input) if (edges.has(edge)) rerouted.add(edge);
    node.input = node.input.map((input) => (edges.has(input) ? input + DONE : input));
  }
  for (const edge of rerouted)
    nodeDef.push(new NodeDef({ name: edge.slice(1) + DONE, op: 'NoOp', input: [edge] }));
}
