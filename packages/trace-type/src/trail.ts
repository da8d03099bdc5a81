// Where in the arguments the walk has got to. It catches cycles and gives errors their path.
import { formatAccess, shorten } from './text.js';

/** Every operation on a type recurses, so this stays well within any engine's stack. */
const MAX_DEPTH = 500;

/** One container on the way down from the root. */
export class Trail {
  readonly parent: Trail | undefined;
  readonly container: object | undefined;
  readonly depth: number;
  /** The key now being visited, or a function that spells out a step which is no property access. */
  step: PropertyKey | (() => string) | undefined;

  constructor(parent: Trail | undefined, container: object | undefined) {
    this.parent = parent;
    this.container = container;
    this.depth = parent ? parent.depth + 1 : 0;
  }
}

/** Steps into a container, unless that would never end. `root` names the outermost value. */
export function descend(root: string, trail: Trail | undefined, container: object | undefined): Trail {
  for (let outer = container && trail; outer; outer = outer.parent) {
    if (outer.container === container) {
      throw new TypeError(
        `A cyclic value has no trace type: ${pathOf(root, trail)} refers back to ${pathOf(root, outer.parent)}`,
      );
    }
  }
  if (trail && trail.depth >= MAX_DEPTH) {
    throw new TypeError(
      `A value nested more than ${MAX_DEPTH} levels deep has no trace type; it may be cyclic: ${pathOf(root, trail)}`,
    );
  }
  return new Trail(trail, container);
}

/** Such as `args[0].options.rate`. */
export function pathOf(root: string, trail: Trail | undefined): string {
  let path = '';
  for (let outer = trail; outer; outer = outer.parent) {
    const { step } = outer;
    if (step !== undefined) path = (typeof step === 'function' ? step() : formatAccess(step)) + path;
  }
  return shorten(root + path);
}
