// Places the children of one group with dagre, and keeps its work bounded.
import { Graph, layout } from '@dagrejs/dagre';
import { shapeOf, textWidth } from './cards.js';
import { count } from './dom.js';
import type { Flow, Link } from './links.js';
import type { Item } from './tree.js';

export interface Box {
  x: number;
  y: number;
  readonly width: number;
  readonly height: number;
}

/** The links between two of dagre's nodes, which are drawn as one edge. A child's id is its index. */
export interface Bundle extends Pick<Link, 'from' | 'to'> {
  readonly source: string;
  readonly target: string;
  readonly flows: Set<Flow>;
}

export const GAP = { node: 28, rank: 30, edge: 16 } as const;

/** Dagre's time grows with the ranks that edges cross, so only the shortest are routed. */
const MAX_RANKS_CROSSED = 450;
/** With more flows than this across a border, they share one port. */
const MAX_PORTS = 8;

export function bundle(children: readonly Item[], links: readonly Link[]): Bundle[] {
  const ids = new Map(children.map((child, index) => [child, String(index)]));
  const portNames = (end: 'from' | 'to'): ((flow: Flow) => string) => {
    const isShared = new Set(links.flatMap((link) => (link[end] ? [] : link.flow))).size > MAX_PORTS;
    return (flow) => (isShared ? end : `${end}${flow.id}`);
  };
  const [entry, exit] = [portNames('from'), portNames('to')];
  const bundles = new Map<string, Bundle>();
  for (const { from, to, flow } of links) {
    const source = (from && ids.get(from)) ?? entry(flow);
    const target = (to && ids.get(to)) ?? exit(flow);
    const key = `${source} ${target}`;
    if (!bundles.get(key)?.flows.add(flow))
      bundles.set(key, { from, to, source, target, flows: new Set([flow]) });
  }
  return [...bundles.values()];
}

/** Of the parts of an edge, that between siblings has the label. */
export function labelOf({ from, to, flows }: Bundle): string {
  const tensors = [...flows].flatMap(({ tensor }) => tensor ?? []);
  if (!from || !to) return '';
  return tensors.length > 2 ? count(tensors.length, 'tensor') : tensors.map(shapeOf).join(', ');
}

/** About how many ranks each bundle crosses. The children are in topological order, but for loops. */
function spansOf(childCount: number, bundles: readonly Bundle[]): [Bundle, number][] {
  const depths = new Array<number>(childCount).fill(0);
  const forward = bundles
    .filter(({ source, target }) => +source < +target)
    .sort((a, b) => +a.target - +b.target);
  for (const { source, target } of forward) depths[+target] = Math.max(depths[+target], depths[+source] + 1);
  // A node that is no other's target sinks to just above its first use.
  const targets = new Set(bundles.map(({ target }) => target));
  const firstUses = new Map<string, number>();
  for (const { source, target } of forward)
    firstUses.set(source, Math.min(firstUses.get(source) ?? childCount, depths[+target]));
  for (const [source, depth] of firstUses) if (!targets.has(source)) depths[+source] = depth - 1;

  const bottom = Math.max(...depths) + 1;
  const span = ({ from, to, source, target }: Bundle): number =>
    (to ? depths[+target] : bottom) - (from ? depths[+source] : -1);
  return bundles.map((one) => [one, Math.max(Math.abs(span(one)), 1)]);
}

/** Packs boxes that no edge touches into rows, from `top` down. */
function pack(boxes: readonly Box[], top: number, leastWidth: number): void {
  const area = boxes.reduce((sum, { width, height }) => sum + (width + GAP.node) * (height + GAP.node), 0);
  const rowWidth = Math.max(leastWidth, Math.sqrt(2 * area));
  let [x, y, rowHeight] = [0, top, 0];
  for (const box of boxes) {
    if (x > 0 && x + box.width > rowWidth) [x, y, rowHeight] = [0, y + rowHeight + GAP.node, 0];
    Object.assign(box, { x, y });
    x += box.width + GAP.node;
    rowHeight = Math.max(rowHeight, box.height);
  }
}

const LABEL_HEIGHT = 10;

/** Moves the boxes to their places. The graph has the places of the ports, and the bundles that were routed. */
export function arrange(
  boxes: readonly Box[],
  bundles: readonly Bundle[],
): { graph: Graph; width: number; height: number } {
  const graph = new Graph().setGraph({ nodesep: GAP.node, ranksep: GAP.rank, edgesep: GAP.edge });
  for (const id of new Set(bundles.flatMap(({ source, target }) => [source, target])))
    graph.setNode(id, { width: boxes[+id]?.width ?? 1, height: boxes[+id]?.height ?? 1 });
  let crossed = 0;
  for (const [one, span] of spansOf(boxes.length, bundles).sort(([, a], [, b]) => a - b)) {
    const { source, target, from, to } = one;
    crossed += span;
    if (crossed > MAX_RANKS_CROSSED) continue;
    const label = labelOf(one);
    const size = label
      ? { width: textWidth(label, 'mono'), height: LABEL_HEIGHT, labelpos: 'r', labeloffset: 7 }
      : {};
    // A port must be above, or below, all else.
    graph.setEdge(source, target, { ...size, minlen: from && to ? 1 : span });
  }
  if (bundles.length > 0) layout(graph);

  let { width = 0, height = 0 } = graph.graph();
  const apart = boxes.filter((box, index) => {
    const node = graph.node(String(index));
    if (node) Object.assign(box, { x: node.x - box.width / 2, y: node.y - box.height / 2 });
    return !node;
  });
  pack(apart, height > 0 ? height + GAP.rank : 0, width);
  for (const box of apart)
    [width, height] = [Math.max(width, box.x + box.width), Math.max(height, box.y + box.height)];
  return { graph, width, height };
}
