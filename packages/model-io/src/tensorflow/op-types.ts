// The op types in a graph that is not yet imported. They are found only when iterated, and may repeat.
import type { GraphDef, MetaGraphDef, NodeDef } from '@tensorweave/protos';

export const nodeNameOf = (reference: string): string => reference.replace(/^\^|:\d+$/g, '');

export function declaredOps(graphDef: GraphDef | null | undefined): Iterable<string> {
  return {
    *[Symbol.iterator]() {
      for (const { op } of graphDef?.node ?? []) yield op;
      for (const { nodeDef } of graphDef?.library?.function ?? []) for (const { op } of nodeDef) yield op;
    },
  };
}

/** The nodes, pruned of those that only saving needs. */
function withoutSaving(nodes: readonly NodeDef[], saveTensor: string): Set<NodeDef> {
  const byName = new Map(nodes.map((node) => [node.name, node]));
  const ancestorsOf = (roots: Iterable<NodeDef>): Set<NodeDef> => {
    const found = new Set(roots);
    for (const { input } of found)
      for (const node of input.map((reference) => byName.get(nodeNameOf(reference))))
        if (node) found.add(node);
    return found;
  };
  const saving = ancestorsOf(nodes.filter(({ name }) => name === nodeNameOf(saveTensor)));
  return ancestorsOf(nodes.filter((node) => !saving.has(node)));
}

/** Those that can run in a loaded model: all but the ops that only save it, and those of functions that nothing calls. */
export function runnableOps({ graphDef, saverDef, objectGraphDef }: MetaGraphDef): Iterable<string> {
  // Restoring such an object runs functions that the graph does not call.
  if (objectGraphDef?.nodes.some(({ saveableObjects }) => Object.keys(saveableObjects).length > 0))
    return declaredOps(graphDef);
  return {
    *[Symbol.iterator]() {
      const bodies = new Map(graphDef?.library?.function.map((fn) => [fn.signature?.name, fn.nodeDef]));
      const all = graphDef?.node ?? [];
      const nodes = saverDef ? withoutSaving(all, saverDef.saveTensorName) : new Set(all);
      for (const { op, attr } of nodes) {
        yield op;
        if (bodies.size === 0) continue;
        const references = Object.values(attr).flatMap(({ func, list }) => func ?? list?.func ?? []);
        for (const callee of [op, ...references.map(({ name }) => name)]) {
          for (const node of bodies.get(callee) ?? []) nodes.add(node);
          bodies.delete(callee);
        }
      }
    },
  };
}
