// Draws the open part of the tree as SVG.
import type { Point } from '@dagrejs/dagre';
import type { Box } from './arrange.js';
import { CARD, cardOf } from './cards.js';
import { svg } from './dom.js';
import type { Layouts, Route } from './layout.js';
import type { Item } from './tree.js';

const OPEN_HEADER = 28;
const RADIUS = 8;
/** Beyond this many in a group, an edge that was not routed is drawn only when one of its ends is selected. */
const MAX_LOOSE_ROUTES = 300;

const STUB = 7;
/** An edge runs straight for this far on each side of a bend, which keeps it clear of its label. */
const STRAIGHT = 4;

/** A smooth line along the points, which leaves and arrives vertically. */
function curveAlong(points: readonly Point[]): string {
  const [start, end] = [points[0], points[points.length - 1]];
  const straight = Math.sign(end.y - start.y) * STRAIGHT;
  const reach = points.length > 2 ? STUB : Math.max(Math.abs(end.y - start.y) / 2, STUB);
  const guides = [
    { x: start.x, y: start.y + reach },
    ...points.slice(1, -1).flatMap(({ x, y }) => [
      { x, y: y - straight },
      { x, y: y + straight },
    ]),
    { x: end.x, y: end.y - reach },
  ];
  const segments = guides.map(({ x, y }, i) => {
    const next = guides[i + 1];
    return `Q${x} ${y} ${next ? `${(x + next.x) / 2} ${(y + next.y) / 2}` : `${end.x} ${end.y}`}`;
  });
  return `M${start.x} ${start.y}${segments.join('')}`;
}

const classes = (names: Readonly<Record<string, boolean>>): string =>
  Object.keys(names)
    .filter((name) => names[name])
    .join(' ');

function drawRoutes(routes: readonly Route[], selected: Item | undefined): SVGElement[] {
  let looseCount = 0;
  return routes.flatMap(({ from, to, points, isControl, isBack, isLoose, continues }) => {
    const active = selected !== undefined && (from === selected || to === selected);
    if (isLoose && ++looseCount > MAX_LOOSE_ROUTES && !active) return [];
    return svg('path', {
      class: classes({ edge: true, control: isControl, loose: isLoose, active }),
      d: curveAlong(points),
      'marker-start': isBack && from ? 'url(#arrow-up)' : 'none',
      'marker-end': continues || isBack ? 'none' : 'url(#arrow)',
    });
  });
}

/** The tint of an open group. Its border and title are drawn last, over the edges that cross them. */
function backdrop(item: Item, { width, height }: Box): SVGElement {
  return svg('rect', { class: `backdrop ${cardOf(item).family}`, width, height, rx: RADIUS });
}

function drawCard(item: Item, { width, height }: Box): SVGElement[] {
  const { title, subtitle, weights } = cardOf(item);
  const { padding, header, weightRow, toggle } = CARD;
  const isGroup = item.children.length > 0;
  const box = svg('rect', { class: 'box', width, height, rx: RADIUS });
  const heading = svg('text', { class: 'title', x: padding + (isGroup ? toggle : 0), y: 18 }, [title]);
  const chevron = (d: string): SVGElement => svg('path', { class: 'toggle', d: `M${padding} 13${d}` });
  if (item.isOpen)
    return [
      box,
      svg('rect', { class: 'handle', width, height: OPEN_HEADER }),
      chevron('m0-1 4 4 4-4'),
      heading,
    ];

  const text = [heading, svg('text', { class: 'subtitle', x: padding, y: 33 }, [subtitle])];
  if (isGroup) {
    const sheet = svg('rect', { class: 'sheet', x: 3, y: 3, width, height, rx: RADIUS });
    return [sheet, box, chevron('m2-3.5 4 4-4 4'), ...text];
  }
  const rows = weights.flatMap(([name, shape], i) => {
    const y = header + (i + 1) * weightRow;
    return [
      svg('text', { class: 'weight', x: padding, y }, [name]),
      svg('text', { class: 'weight', x: width - padding, y, 'text-anchor': 'end' }, [shape]),
    ];
  });
  const rule = rows.length > 0 ? [svg('path', { class: 'rule', d: `M0 ${header}h${width}` })] : [];
  return [box, ...text, ...rule, ...rows];
}

export interface Drawing {
  readonly element: SVGElement;
  readonly elements: ReadonlyMap<Item, SVGElement>;
}

export function draw(
  root: Item,
  layouts: Layouts,
  selected: Item | undefined,
  activate: (item: Item) => void,
): Drawing {
  const elements = new Map<Item, SVGElement>();

  function drawItem(item: Item, box: Box): SVGElement {
    const name = item.source?.node.name ?? item.label;
    const attributes = {
      class: `item ${cardOf(item).family} ${classes({ open: item.isOpen, selected: item === selected })}`,
      role: 'button',
      tabindex: 0,
      'aria-label': name,
      ...(item.children.length > 0 && { 'aria-expanded': String(item.isOpen) }),
    };
    const card = svg('g', attributes, [svg('title', {}, [name]), ...drawCard(item, box)]);
    card.addEventListener('click', () => activate(item));
    card.addEventListener('keydown', ({ key }) => (key === 'Enter' || key === ' ') && activate(item));
    elements.set(item, card);
    return svg(
      'g',
      { transform: `translate(${box.x} ${box.y})` },
      item.isOpen ? [backdrop(item, box), drawGroup(item), card] : [card],
    );
  }

  function drawGroup(group: Item): SVGElement {
    const { boxes, routes } = layouts.of(group);
    const labels = routes.flatMap(({ label }) =>
      label
        ? svg('text', { class: 'shape', x: label.x, y: label.y, 'text-anchor': 'middle' }, [label.text])
        : [],
    );
    const items = [...boxes].map(([item, box]) => drawItem(item, box));
    return svg('g', {}, [...drawRoutes(routes, selected), ...items, ...labels]);
  }

  return { element: drawGroup(root), elements };
}
