// The panel that describes the selected node or group.
import type { PageTensor } from '../src/view/page-data.js';
import { opCounts } from './cards.js';
import { count, html, link } from './dom.js';
import type { Item } from './tree.js';

const MAX_ROWS = 100;

function typeOf(tensor: PageTensor | undefined): string {
  if (!tensor) return '';
  return tensor.target ? `${tensor.dtype} → ${typeOf(tensor.target)}` : `${tensor.dtype} ${tensor.shape}`;
}

/** Nothing if there are no entries. */
function section<Entry>(
  title: string,
  entries: readonly Entry[],
  render: (shown: readonly Entry[]) => Element[],
): Element[] {
  if (entries.length === 0) return [];
  const more = entries.length > MAX_ROWS ? [html('p', {}, [`and ${entries.length - MAX_ROWS} more`])] : [];
  return [html('h3', {}, [title]), ...render(entries.slice(0, MAX_ROWS)), ...more];
}

function facts(rows: readonly (readonly [string, string | number])[]): Element[] {
  return [
    html(
      'dl',
      {},
      rows.flatMap(([name, value]) => [html('dt', {}, [name]), html('dd', {}, [String(value)])]),
    ),
  ];
}

export function describe(item: Item, reveal: (item: Item) => void): Element[] {
  const { contents } = item;
  const inside = section('Contains', opCounts(contents), facts);
  if (!item.source)
    return [
      html('h2', {}, [item.label]),
      html('p', {}, [`${item.kind} of ${count(contents.length, 'op')}`]),
      ...inside,
    ];

  const { node, frame } = item.source;
  const { nodes } = frame.body;
  // Nearby nodes are named as in the picture, without the scopes that they share with this one.
  const scope = node.name.slice(0, node.name.lastIndexOf('/') + 1);
  const linkTo = (other: Item, remark = other.source?.node.op ?? ''): Element => {
    const name = other.source?.node.name ?? '';
    return link(name.startsWith(scope) ? name.slice(scope.length) : name, remark, () => reveal(other));
  };
  const links = (others: readonly Item[]): Element[] => others.map((other) => linkTo(other));
  return [
    html('h2', {}, [node.op]),
    html('p', {}, [node.name]),
    ...(node.problem ? [html('p', { class: 'problem' }, [node.problem])] : []),
    ...section('Inputs', node.inputs, (inputs) =>
      inputs.map(([source, output]) => linkTo(frame.items[source], typeOf(nodes[source].outputs[output]))),
    ),
    ...section(
      'Runs after',
      node.controlInputs.map((source) => frame.items[source]),
      links,
    ),
    ...section(
      'Outputs',
      node.outputs.map((output, i) => [`:${i}`, typeOf(output)] as const),
      facts,
    ),
    ...section('Used by', [...new Set(item.consumers)], links),
    ...section('Attributes', node.attrs, facts),
    ...inside,
    ...section('In function', frame.body.name ? [frame.body.name] : [], ([name]) => [html('p', {}, [name])]),
  ];
}
