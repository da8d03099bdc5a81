// Lays out each open group on its own. To its parent, an open group is one large box with ports.
import type { Point } from '@dagrejs/dagre';
import { arrange, type Box, type Bundle, bundle, labelOf } from './arrange.js';
import { CARD, cardOf, textWidth } from './cards.js';
import type { Flow, Link } from './links.js';
import type { Item } from './tree.js';

export interface Route extends Pick<Link, 'from' | 'to'> {
  readonly points: readonly Point[];
  readonly label: (Point & { readonly text: string }) | undefined;
  readonly isControl: boolean;
  /** Whether it points from its last point to its first. */
  readonly isBack: boolean;
  /** Drawn straight, because the group has too many edges to route them all. */
  readonly isLoose: boolean;
  /** Whether it goes on across a border, and so has no arrowhead. */
  readonly continues: boolean;
}

export interface Layout {
  readonly width: number;
  readonly height: number;
  readonly boxes: ReadonlyMap<Item, Box>;
  readonly routes: readonly Route[];
  /** Where each flow crosses the top or the bottom border. */
  readonly entries: ReadonlyMap<Flow, number>;
  readonly exits: ReadonlyMap<Flow, number>;
}

const MARGIN = { side: 18, top: 34, bottom: 18 } as const;

/** A label is right of a bend: above it, unless the edge comes in from that side. */
function clearOf({ x, y }: Point, start: Point): Point {
  return { x, y: y + (start.x > x ? 11 : -2) };
}

export class Layouts {
  readonly #cache = new Map<Item, Layout>();

  constructor(private readonly links: ReadonlyMap<Item, readonly Link[]>) {}

  of(group: Item): Layout {
    if (!this.#cache.has(group)) this.#cache.set(group, this.#compute(group));
    return this.#cache.get(group) as Layout;
  }

  setOpen(group: Item, isOpen: boolean): void {
    if (group.isOpen === isOpen) return;
    group.isOpen = isOpen;
    for (const outer of group.path.slice(0, -1)) this.#cache.delete(outer);
  }

  /** Where an item is in the whole picture. All that contains it must be open. */
  boxOf(item: Item): Box {
    const whole = { x: 0, y: 0, ...this.#sizeOf(item) };
    for (const step of item.path) {
      const box = step.parent && this.of(step.parent).boxes.get(step);
      whole.x += box?.x ?? 0;
      whole.y += box?.y ?? 0;
    }
    return whole;
  }

  #sizeOf(item: Item): Pick<Box, 'width' | 'height'> {
    const { width, height } = item.isOpen ? this.of(item) : cardOf(item);
    return { width, height };
  }

  #compute(group: Item): Layout {
    const { children } = group;
    const placed = children.map((child): Box => ({ x: 0, y: 0, ...this.#sizeOf(child) }));
    const bundles = bundle(children, this.links.get(group) ?? []);
    const { graph, ...content } = arrange(placed, bundles);

    const titleWidth = group.parent
      ? textWidth(cardOf(group).title, 'title') + CARD.toggle + 2 * CARD.padding
      : 0;
    const width = Math.max(content.width + 2 * MARGIN.side, titleWidth);
    // The ranks of the ports lie within the margins.
    const top = (group.parent ? MARGIN.top : 0) - Math.min(content.height, ...placed.map(({ y }) => y));
    const height = top + Math.max(0, ...placed.map((box) => box.y + box.height)) + MARGIN.bottom;
    const shift = ({ x, y }: Point): Point => ({ x: x + (width - content.width) / 2, y: y + top });
    for (const box of placed) Object.assign(box, shift(box));

    const [entries, exits] = [new Map<Flow, number>(), new Map<Flow, number>()];
    const route = (one: Bundle): Route => {
      const { from, to, source, target, flows } = one;
      const edge = graph.edge(source, target);
      const bends: Point[] = edge?.points.slice(1, -1).map(shift) ?? [];
      const between = bends.filter(({ y }) => (from || y > MARGIN.top) && (to || y < height - MARGIN.bottom));
      const port = (id: string, ports: Map<Flow, number>, y: number) => {
        const { x } = shift(graph.node(id));
        for (const flow of flows) ports.set(flow, x);
        return { x, y, continues: true };
      };
      const start = from
        ? this.#attach(from, placed[+source], flows, 'exits', between[0])
        : port(source, entries, 0);
      const end = to
        ? this.#attach(to, placed[+target], flows, 'entries', between.at(-1))
        : port(target, exits, height);
      const text = edge ? labelOf(one) : '';
      return {
        from,
        to,
        points: [start, ...between, end],
        label: text ? { ...clearOf(shift(edge), start), text } : undefined,
        isControl: [...flows].every(({ tensor }) => !tensor),
        isBack: [...flows].every(({ isBack }) => isBack),
        isLoose: !edge,
        continues: end.continues,
      };
    };
    const routes = bundles.map(route);
    return {
      width,
      height,
      boxes: new Map(children.map((child, i) => [child, placed[i]])),
      routes,
      entries,
      exits,
    };
  }

  /** Where an edge meets a box: at its port if it is open, and otherwise as near as may be to where the edge goes. */
  #attach(
    item: Item,
    box: Box,
    flows: ReadonlySet<Flow>,
    side: 'entries' | 'exits',
    toward: Point | undefined,
  ) {
    const ports = item.isOpen ? this.of(item)[side] : undefined;
    const port = ports && [...flows].map((flow) => ports.get(flow)).find((x) => x !== undefined);
    const reach = box.width / 4;
    const offset = toward ? Math.max(-reach, Math.min(reach, toward.x - box.x - box.width / 2)) : 0;
    return {
      x: box.x + (port ?? box.width / 2 + offset),
      y: box.y + (side === 'exits' ? box.height : 0),
      continues: port !== undefined,
    };
  }
}
