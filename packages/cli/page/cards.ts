// What is written on each box, and so how large it is.
import type { PageNode, PageTensor } from '../src/view/page-data.js';
import { count } from './dom.js';
import { type Item, nodeOf } from './tree.js';

export interface Card {
  readonly title: string;
  readonly subtitle: string;
  /** A line for each weight: its name and its shape. */
  readonly weights: readonly (readonly [string, string])[];
  /** The class that colours it. */
  readonly family: string;
  readonly width: number;
  readonly height: number;
}

export const CARD = { padding: 12, header: 42, weightRow: 14, toggle: 16 } as const;

const MAX_WEIGHT_ROWS = 4;
const MAX_LABEL_LENGTH = 38;
const MAX_WEIGHT_NAME_LENGTH = 18;
const MIN_WIDTH = 96;

/** In order of importance: a folded group takes the colour of the first that it contains. */
const FAMILIES: readonly (readonly [string, RegExp])[] = [
  ['layer', /Conv[23]|MatMul|Einsum|LSTM|GRU/],
  ['normalization', /BatchNorm|LRN/],
  ['pooling', /Pool|^(Mean|Sum|Max|Min|Prod|ArgM..)$|^Resize/],
  ['activation', /Relu|Softmax|Soft(plus|sign)|Sigmoid|Tanh|^(Elu|Selu|Prelu|Erfc?)$/],
  [
    'reshaping',
    /Reshape|Transpose|Concat|Slice|Squeeze|ExpandDims|Split|^(Un)?[Pp]ack$|Pad|Tile|Gather|^Shape/,
  ],
];

/** The fonts of style.css. */
const FONTS = {
  title: '600 13px system-ui, sans-serif',
  subtitle: '11px system-ui, sans-serif',
  mono: `10px ${getComputedStyle(document.documentElement).getPropertyValue('--mono')}`,
};
const ruler = document.createElement('canvas').getContext('2d') as CanvasRenderingContext2D;

export function textWidth(text: string, font: keyof typeof FONTS): number {
  ruler.font = FONTS[font];
  return ruler.measureText(text).width;
}

function shorten(text: string, most = MAX_LABEL_LENGTH): string {
  return text.length <= most ? text : `${text.slice(0, most / 2 - 1)}…${text.slice(-most / 2)}`;
}

/** A handle's own shape says little, so it is labelled with what it points at. */
export function shapeOf({ shape, target }: PageTensor): string {
  return target ? `⟨${target.shape}⟩` : shape;
}

/** The commonest types of op first. */
export function opCounts(nodes: readonly PageNode[]): [op: string, count: number][] {
  const counts = new Map<string, number>();
  for (const { op } of nodes) counts.set(op, (counts.get(op) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a);
}

const isTerminal = (node: PageNode | undefined): boolean => node?.role === 'input' || node?.role === 'output';

function familyOf({ kind, source, children }: Item, nodes: readonly PageNode[]): string {
  if (source?.node.problem || nodes.some(({ problem }) => problem)) return 'faulty';
  if (kind === 'function' || (source && children.length > 0)) return 'function';
  if (isTerminal(source?.node)) return 'terminal';
  return FAMILIES.find(([, pattern]) => nodes.some(({ op }) => pattern.test(op)))?.[0] ?? '';
}

/** The types of op that say most about a group: the known families first. */
function gist(nodes: readonly PageNode[]): string {
  const rank = (op: string): number =>
    FAMILIES.findIndex(([, pattern]) => pattern.test(op)) + 1 || FAMILIES.length + 1;
  const types = opCounts(nodes).map(([op]) => op);
  return types
    .sort((a, b) => rank(a) - rank(b))
    .slice(0, 2)
    .join(', ');
}

function weightRows({ weights }: Item): Card['weights'] {
  const rows = weights.slice(0, MAX_WEIGHT_ROWS).map((weight): [string, string] => {
    const { name, op, outputs } = nodeOf(weight);
    const last = name.replace(/\/read$/, '').replace(/.*\//s, '');
    return [
      op === 'ReadVariableOp' ? 'variable' : shorten(last, MAX_WEIGHT_NAME_LENGTH),
      shorten(shapeOf(outputs[0])),
    ];
  });
  if (weights.length > MAX_WEIGHT_ROWS)
    rows[MAX_WEIGHT_ROWS - 1] = [`${weights.length - MAX_WEIGHT_ROWS + 1} more`, ''];
  return rows;
}

function headings(item: Item, nodes: readonly PageNode[]): [title: string, subtitle: string] {
  const node = item.source?.node;
  if (node && item.children.length === 0)
    return isTerminal(node) ? [item.label, node.op] : [node.op, item.label];
  const size = count(nodes.length, 'op');
  if (item.callee)
    return [item.callee.body.name?.replace(/^__inference_+/, '') ?? item.label, `function · ${size}`];
  return node ? [node.op, `${item.label} · ${size}`] : [item.label, `${size} · ${gist(nodes)}`];
}

const cards = new WeakMap<Item, Card>();

function makeCard(item: Item): Card {
  const isGroup = item.children.length > 0;
  const nodes = isGroup || !item.source ? item.contents : [item.source.node];
  const [title, subtitle] = headings(item, nodes).map((text) => shorten(text));
  const weights = isGroup ? [] : weightRows(item);
  const widths = [
    textWidth(title, 'title') + (isGroup ? CARD.toggle : 0),
    textWidth(subtitle, 'subtitle'),
    ...weights.map((row) => textWidth(row.join('  '), 'mono')),
  ];
  return {
    title,
    subtitle,
    weights,
    family: familyOf(item, nodes),
    width: Math.max(MIN_WIDTH, Math.ceil(Math.max(...widths)) + 2 * CARD.padding),
    height: CARD.header + (weights.length > 0 ? weights.length * CARD.weightRow + 8 : 0),
  };
}

export function cardOf(item: Item): Card {
  if (!cards.has(item)) cards.set(item, makeCard(item));
  return cards.get(item) as Card;
}
