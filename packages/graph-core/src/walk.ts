// The one depth-first, post-order traversal. It is iterative, so any depth is safe.

export interface Walk<Node> {
  dependencies(node: Node): readonly Node[];
  isDone(node: Node): boolean;
  /** Called once all dependencies are done. It must leave the node done. */
  visit(node: Node, dependencies: readonly Node[]): void;
  /** Given nodes that each depend on the next, and the last on the first: throws, or makes one of them done. */
  breakCycle(cycle: readonly Node[]): void;
}

/** Visits `root` and what it depends on, dependencies first, leaving out whatever is already done. */
export function walkFrom<Node>(root: Node, walk: Walk<Node>): void {
  if (walk.isDone(root)) return;
  const path = [root];
  const dependencies = [walk.dependencies(root)];
  const positions = [0];
  // Most walks end at the root, and need no set.
  let entered: Set<Node> | undefined;
  for (let top = 0; top >= 0; ) {
    if (positions[top] === dependencies[top].length) {
      walk.visit(path[top], dependencies[top]);
      top--;
      continue;
    }
    const node = dependencies[top][positions[top]];
    if (walk.isDone(node)) {
      positions[top]++;
      continue;
    }
    entered ??= new Set(path);
    if (entered.has(node)) {
      walk.breakCycle(path.slice(path.lastIndexOf(node, top), top + 1));
      do entered.delete(path[top]);
      while (!walk.isDone(path[top--]));
    } else {
      entered.add(node);
      path[++top] = node;
      dependencies[top] = walk.dependencies(node);
      positions[top] = 0;
    }
  }
}
