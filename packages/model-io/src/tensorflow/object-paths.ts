// Ways through an object graph, from its root.
import type { SavedObjectGraph, TrackableObjectGraph } from '@tensorweave/protos';

type Stored = TrackableObjectGraph.TrackableObject;

/** By object id: what a checkpoint holds for it. Two objects match if the same names lead to them, as in TensorFlow. */
export function matchObjects({ nodes }: SavedObjectGraph, stored: readonly Stored[]): Map<number, Stored> {
  const matches = new Map([[0, 0]]);
  const match = (id: number, other: number | undefined): void => {
    if (other !== undefined && !matches.has(id)) matches.set(id, other);
  };
  for (const [id, other] of matches) {
    const byName = new Map(stored[other]?.children.map(({ localName, nodeId }) => [localName, nodeId]));
    for (const { localName, nodeId } of nodes[id]?.children ?? []) match(nodeId, byName.get(localName));
  }
  for (const [id, other] of [...matches]) {
    const slots = stored[other]?.slotVariables.map(
      (slot) => [`${slot.originalVariableNodeId}/${slot.slotName}`, slot.slotVariableNodeId] as const,
    );
    const byName = new Map<string, number>(slots);
    for (const { originalVariableNodeId, slotName, slotVariableNodeId } of nodes[id]?.slotVariables ?? [])
      match(slotVariableNodeId, byName.get(`${matches.get(originalVariableNodeId)}/${slotName}`));
  }
  return new Map([...matches].flatMap(([id, other]) => (stored[other] ? [[id, stored[other]]] : [])));
}

/** The ids of the objects that a path such as `blocks/1/w` may mean. A name may itself have a slash. */
export function idsAtPath({ nodes }: SavedObjectGraph, path: string): number[] {
  const rest = `${path}/`;
  const idsByOffset = Array.from({ length: rest.length + 1 }, (_, offset) => new Set(offset ? [] : [0]));
  for (const [offset, ids] of idsByOffset.entries())
    for (const { localName, nodeId } of [...ids].flatMap((id) => nodes[id]?.children ?? []))
      if (rest.startsWith(`${localName}/`, offset)) idsByOffset[offset + localName.length + 1].add(nodeId);
  return [...idsByOffset[rest.length]];
}
