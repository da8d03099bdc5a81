// The search box: finds nodes by name, type of op or function, in folded parts and in other views too.
import { byId, count, html, link } from './dom.js';
import { type Item, nodeOf, type Tree } from './tree.js';

const MAX_RESULTS = 50;

/** Exact names first, and weights last. A node that an earlier tree has is not found again. */
function find(trees: readonly Tree[], query: string): Item[] {
  const words = query.split(/\s+/);
  const [exact, others, weights]: Item[][] = [[], [], []];
  const seen = new Set<string>();
  for (const { body, items } of trees.flatMap(({ frames }) => frames)) {
    for (const [index, { name, op }] of body.nodes.entries()) {
      const item = items[index];
      const text = `${name} ${op} ${item.callee?.body.name ?? ''}`.toLowerCase();
      if (!words.every((word) => text.includes(word))) continue;
      const key = `${body.name} ${name} ${op}`;
      if (!seen.has(key)) (name.toLowerCase() === query ? exact : item.host ? weights : others).push(item);
      seen.add(key);
    }
  }
  return exact.concat(others, weights);
}

export function setUpSearch(trees: () => readonly Tree[], reveal: (item: Item) => void): void {
  const input = byId<HTMLInputElement>('search');
  const panel = byId('results');
  let rows: HTMLElement[] = [];
  let current = 0;

  function highlight(index: number): void {
    rows[current]?.classList.remove('current');
    current = (index + rows.length) % rows.length || 0;
    rows[current]?.classList.add('current');
    rows[current]?.scrollIntoView({ block: 'nearest' });
  }

  function update(): void {
    const query = input.value.trim().toLowerCase();
    const found = query ? find(trees(), query) : [];
    rows = found.slice(0, MAX_RESULTS).map((item) => {
      const { name, op } = nodeOf(item);
      return link(name, op, () => {
        panel.hidden = true;
        reveal(item);
      });
    });
    const total =
      count(found.length, 'node') + (found.length > MAX_RESULTS ? `; the first ${MAX_RESULTS}:` : '');
    panel.replaceChildren(html('p', {}, [total]), ...rows);
    panel.hidden = !query;
    highlight(0);
  }

  input.addEventListener('input', update);
  input.addEventListener('focus', update);
  input.addEventListener('keydown', (event) => {
    if (event.key === 'Enter') rows[current]?.click();
    if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return;
    event.preventDefault();
    panel.hidden = rows.length === 0;
    highlight(current + (event.key === 'ArrowDown' ? 1 : -1));
  });
  document.addEventListener('pointerdown', ({ target }) => {
    if (!input.parentElement?.contains(target as Node)) panel.hidden = true;
  });
  document.addEventListener('keydown', (event) => {
    if (event.key !== '/' || event.target === input) return;
    event.preventDefault();
    input.focus();
    input.select();
  });
}
