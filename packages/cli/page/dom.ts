// Makes elements. Text only ever becomes a text node, so that no name from a model is read as markup.

type Attributes = Readonly<Record<string, string | number>>;
type Child = Node | string;

function fill<Made extends Element>(element: Made, attributes: Attributes, children: readonly Child[]): Made {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of children) element.append(child);
  return element;
}

export function html(tag: string, attributes: Attributes = {}, children: readonly Child[] = []): HTMLElement {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag: string, attributes: Attributes = {}, children: readonly Child[] = []): SVGElement {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

export function byId<Found extends Element = HTMLElement>(id: string): Found {
  return document.querySelector(`#${id}`) as Found;
}

/** A row with a name and a remark, which leads to a node. */
export function link(name: string, remark: string, follow: () => void): HTMLElement {
  const row = html('button', { class: 'link', type: 'button' }, [
    html('span', {}, [name]),
    html('small', {}, [remark]),
  ]);
  row.addEventListener('click', follow);
  return row;
}

export function count(number: number, noun: string): string {
  return `${number.toLocaleString('en-US')} ${noun}${number === 1 ? '' : 's'}`;
}
