// An immutable array with holes. It is a tree 32 wide, so an edit copies a few short nodes and shares the
// rest with the vector that it came from; no version refers to an earlier one.

const BITS = 5;
const WIDTH = 1 << BITS;
const MASK = WIDTH - 1;

/** Items at the lowest level, and nodes above it. `undefined` is a hole, or a subtree of nothing but holes. */
type Node = readonly unknown[] | undefined;

function withItem(node: Node, shift: number, index: number, item: unknown): Node {
  const copy = node ? node.slice() : [];
  const slot = (index >>> shift) & MASK;
  copy[slot] = shift === 0 ? item : withItem(copy[slot] as Node, shift - BITS, index, item);
  return copy;
}

/** The node with holes after position `last`. */
function truncated(node: Node, shift: number, last: number): Node {
  const slot = (last >>> shift) & MASK;
  const copy = node?.slice(0, slot + 1);
  if (copy?.[slot] && shift > 0) copy[slot] = truncated(copy[slot] as Node, shift - BITS, last);
  return copy;
}

function mapped<Item>(node: Node, shift: number, change: (item: Item) => Item): Node {
  return node?.map(
    (child) => child && (shift === 0 ? change(child as Item) : mapped(child as Node, shift - BITS, change)),
  );
}

function combined<Item>(a: Node, b: Node, shift: number, combine: (a: Item, b: Item) => Item): Node {
  if (!a || !b) return a ?? b;
  const children: unknown[] = [];
  for (let slot = 0; slot < a.length || slot < b.length; slot++) {
    if (shift > 0) children.push(combined(a[slot] as Node, b[slot] as Node, shift - BITS, combine));
    else children.push(a[slot] && b[slot] ? combine(a[slot] as Item, b[slot] as Item) : (a[slot] ?? b[slot]));
  }
  return children;
}

/** How far an index is shifted to find its slot in the root. */
function rootShift(length: number): number {
  return length <= WIDTH ? 0 : Math.floor((31 - Math.clz32(length - 1)) / BITS) * BITS;
}

export class SparseVector<Item extends object> {
  private readonly shift: number;

  private constructor(
    readonly length: number,
    private readonly root: Node,
  ) {
    this.shift = rootShift(length);
  }

  static ofHoles<Item extends object>(length: number): SparseVector<Item> {
    return new SparseVector(length, undefined);
  }

  static from<Item extends object>(items: readonly (Item | undefined)[]): SparseVector<Item> {
    let level: readonly unknown[] = items;
    while (level.length > WIDTH) {
      const below = level;
      level = Array.from({ length: Math.ceil(below.length / WIDTH) }, (_, i) =>
        below.slice(i * WIDTH, (i + 1) * WIDTH),
      );
    }
    return new SparseVector(items.length, level.slice());
  }

  /** `index` must be in range, here and in `with`. */
  at(index: number): Item | undefined {
    let node = this.root;
    for (let shift = this.shift; shift > 0; shift -= BITS) node = node?.[(index >>> shift) & MASK] as Node;
    return node?.[index & MASK] as Item | undefined;
  }

  with(index: number, item: Item): SparseVector<Item> {
    return new SparseVector(this.length, withItem(this.root, this.shift, index, item));
  }

  /** Cut short, or lengthened with holes. */
  resized(length: number): SparseVector<Item> {
    if (length === 0) return SparseVector.ofHoles(0);
    let root = length < this.length ? truncated(this.root, this.shift, length - 1) : this.root;
    const wanted = rootShift(length);
    for (let shift = this.shift; shift < wanted; shift += BITS) root = root && [root];
    for (let shift = this.shift; shift > wanted; shift -= BITS) root = root?.[0] as Node;
    return new SparseVector(length, root);
  }

  /** Holes stay holes, and cost nothing. */
  map(change: (item: Item) => Item): SparseVector<Item> {
    return new SparseVector(this.length, mapped(this.root, this.shift, change));
  }

  /** Position by position, with a vector of the same length. Where one has a hole, the other's item is taken. */
  combine(other: SparseVector<Item>, combine: (a: Item, b: Item) => Item): SparseVector<Item> {
    return new SparseVector(this.length, combined(this.root, other.root, this.shift, combine));
  }

  toArray(): (Item | undefined)[] {
    return Array.from({ length: this.length }, (_, index) => this.at(index));
  }
}
