// The one depth-first walk over dependencies. It keeps its own stack, so any depth is safe.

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
  const rootDependencies = walk.dependencies(root);
  if (rootDependencies.every((node) => walk.isDone(node))) {
    walk.visit(root, rootDependencies);
    return;
  }
  const path = [{ node: root, dependencies: rootDependencies, next: 0 }];
  const entered = new Set([root]);
  while (path.length > 0) {
    const step = path[path.length - 1];
    if (step.next === step.dependencies.length) {
      walk.visit(step.node, step.dependencies);
      path.pop();
      continue;
    }
    const node = step.dependencies[step.next];
    if (walk.isDone(node)) {
      step.next++;
    } else if (!entered.has(node)) {
      entered.add(node);
      path.push({ node, dependencies: walk.dependencies(node), next: 0 });
    } else {
      const start = path.findLastIndex((other) => other.node === node);
      const cycle = path.slice(start).map((other) => other.node);
      walk.breakCycle(cycle);
      const broken = cycle.findIndex((member) => walk.isDone(member));
      for (const abandoned of path.splice(start + broken)) entered.delete(abandoned.node);
    }
  }
}
