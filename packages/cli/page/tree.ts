// Arranges a model's nodes as a tree of things that fold: name scopes, functions, and ranges of a crowded scope.
import type { PageBody, PageData, PageNode } from '../src/view/page-data.js';

/** No group has more children, which bounds the work of one layout whatever the size of the model. */
const MAX_CHILDREN = 160;
/** Ranges are nested so as to have at most about this many. */
const RANGE_SIZE = 50;
const MAX_SCOPE_DEPTH = 16;

/** One call of a function, or the graph. */
export interface Frame {
  readonly body: PageBody;
  /** An item for each node of the body. */
  readonly items: Item[];
}

export class Item {
  parent: Item | undefined;
  children: Item[] = [];
  isOpen = false;
  /** For a node: the constants and variables that are drawn on it. */
  readonly weights: Item[] = [];
  readonly consumers: Item[] = [];
  /** For a weight: the first node that it is drawn on. */
  host: Item | undefined;
  /** For a call: the nodes of its function. */
  callee: Frame | undefined;

  constructor(
    readonly kind: 'node' | 'scope' | 'range' | 'function',
    /** Relative to the scope that it is drawn in. */
    public label: string,
    readonly source?: { readonly node: PageNode; readonly frame: Frame },
  ) {}

  adopt(children: Item[]): this {
    this.children = children.length > MAX_CHILDREN ? inRanges(children) : children;
    for (const child of this.children) child.parent = this;
    return this;
  }

  /** From the root down to this item. */
  get path(): Item[] {
    const path: Item[] = [];
    for (let item: Item | undefined = this; item; item = item.parent) path.push(item);
    return path.reverse();
  }

  /** The nodes that are drawn within it, at any depth. */
  get contents(): PageNode[] {
    const items = [...this.children];
    for (const { children } of items) for (const child of children) items.push(child);
    return items.flatMap(({ source }) => source?.node ?? []);
  }
}

/** For an item of the kind `node`. */
export const nodeOf = ({ source }: Item): PageNode => source?.node as PageNode;

export interface Tree {
  readonly root: Item;
  readonly frames: readonly Frame[];
}

/** Neighbours in topological order are mostly joined, so consecutive items make a meaningful group. */
function inRanges(items: Item[]): Item[] {
  if (items.length <= RANGE_SIZE) return items;
  const levels = Math.ceil(Math.log(items.length) / Math.log(RANGE_SIZE));
  const size = Math.ceil(items.length ** (1 - 1 / levels));
  return Array.from({ length: Math.ceil(items.length / size) }, (_, i) => {
    const members = items.slice(i * size, (i + 1) * size);
    if (members.length === 1) return members[0];
    return new Item('range', `${members[0].label} … ${members[members.length - 1].label}`).adopt(
      inRanges(members),
    );
  });
}

/** Groups nodes by the part of their names after `prefix`. A scope with one member is not worth a box. */
function inScopes(items: readonly Item[], prefix: string, depth: number): Item[] {
  const scopes = new Map<string | Item, Item[]>();
  for (const item of items) {
    const { name, role } = nodeOf(item);
    const end = name.indexOf('/', prefix.length);
    const isScoped = end > 0 && depth < MAX_SCOPE_DEPTH && role !== 'input' && role !== 'output';
    const key = isScoped ? name.slice(prefix.length, end) : item;
    const members = scopes.get(key) ?? [];
    members.push(item);
    // A scope takes the place of its last member, by when all that it needs has come.
    scopes.delete(key);
    scopes.set(key, members);
  }
  return [...scopes].map(([scope, members]) => {
    if (typeof scope !== 'string' || members.length === 1) {
      members[0].label = nodeOf(members[0]).name.slice(prefix.length);
      return members[0];
    }
    const children = inScopes(members, `${prefix}${scope}/`, depth + 1);
    if (children.length > 1) return new Item('scope', scope).adopt(children);
    children[0].label = `${scope}/${children[0].label}`;
    return children[0];
  });
}

/** Constants, variables and their reads would crowd the picture, so they are drawn on the ops that use them. */
function attachWeights({ body: { nodes }, items }: Frame): void {
  const isWeight = (index: number): boolean => {
    const { role, op, inputs } = nodes[index];
    const isRead = /^(ReadVariableOp|Identity)$/.test(op) && inputs.length === 1;
    return role === 'weight' || (isRead && nodes[inputs[0][0]].role === 'weight');
  };
  for (const [index, { inputs }] of nodes.entries()) {
    for (const [source] of inputs) {
      items[source].consumers.push(items[index]);
      if (!isWeight(source)) continue;
      items[index].weights.push(items[source]);
      items[source].host ??= items[index];
    }
  }
  // A function waits for its reads and calls through a NoOp, which says nothing of the model.
  const isIdle = ({ op, controlInputs }: PageNode): boolean =>
    op === 'NoOp' && controlInputs.every((other) => isWeight(other) || nodes[other].isCall);
  const idle = nodes.map(isIdle);
  for (const [index, { controlInputs }] of nodes.entries()) {
    for (const source of controlInputs) if (idle[source]) items[source].host ??= items[index];
  }
}

/** The item itself, or the one that it is drawn on. */
export function drawn(item: Item): Item {
  let shown = item;
  while (shown.host) shown = shown.host;
  return shown;
}

export function buildTree({ bodies }: PageData, bodyIndex: number): Tree {
  const frames: Frame[] = [];

  function instantiate(body: PageBody): [Frame, children: Item[]] {
    const frame: Frame = { body, items: [] };
    frames.push(frame);
    for (const node of body.nodes) {
      const item = new Item('node', node.name, { node, frame });
      frame.items.push(item);
      const callees = node.callees ?? [];
      if (node.isCall) {
        const [callee, children] = instantiate(bodies[callees[0][1]]);
        item.adopt(children).callee = callee;
      } else {
        item.adopt(
          callees.map(([role, index]) => new Item('function', role).adopt(instantiate(bodies[index])[1])),
        );
      }
    }
    attachWeights(frame);
    return [
      frame,
      inScopes(
        frame.items.filter((item) => !item.host),
        '',
        0,
      ),
    ];
  }

  const root = new Item('function', '').adopt(instantiate(bodies[bodyIndex])[1]);
  root.isOpen = true;
  return { root, frames };
}

const MAX_SHOWN_WITH_WRAPPERS = 250;
const MAX_SHOWN_WITH_LAYERS = 12;

/** Opens what only wraps the model, and then its layers if it is small. */
export function openFirstLevels(root: Item): void {
  let shown = root.children.length;
  for (let level = root.children; ; ) {
    const groups = level.filter(({ children }) => children.length > 0);
    const added = groups.reduce((sum, { children }) => sum + children.length - 1, 0);
    const limit = groups.length === 1 ? MAX_SHOWN_WITH_WRAPPERS : MAX_SHOWN_WITH_LAYERS;
    if (groups.length === 0 || shown + added > limit) return;
    for (const group of groups) group.isOpen = true;
    shown += added;
    level = groups.flatMap(({ children }) => children);
  }
}
