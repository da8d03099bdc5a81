// The script of the page that `tensorweave view` writes: what is shown and selected, and the controls that change it.
import type { PageData } from '../src/view/page-data.js';
import { Camera } from './camera.js';
import { describe } from './details.js';
import { byId, html } from './dom.js';
import { type Drawing, draw } from './draw.js';
import { Layouts } from './layout.js';
import { linksByGroup } from './links.js';
import { setUpSearch } from './search.js';
import { buildTree, drawn, type Item, openFirstLevels, type Tree } from './tree.js';

const ZOOM_STEP = 1.4;

const data: PageData = JSON.parse(byId('data').textContent ?? '');
const picker = byId<HTMLSelectElement>('views');
const details = byId('details');
const scene = byId<SVGElement>('scene');
const camera = new Camera(byId<SVGSVGElement>('canvas'), scene);

const trees: Tree[] = [];
let root: Item;
let layouts: Layouts;
let drawing: Drawing;

function treeOf(view: number): Tree {
  if (!trees[view]) {
    trees[view] = buildTree(data, data.views[view].body);
    openFirstLevels(trees[view].root);
  }
  return trees[view];
}

/** The one that is shown comes first. */
function allTrees(): Tree[] {
  return [...new Set([picker.selectedIndex, ...data.views.keys()])].map(treeOf);
}

function select(item: Item | undefined): void {
  drawing = draw(root, layouts, item && drawn(item), activate);
  scene.replaceChildren(drawing.element);
  details.replaceChildren(...(item ? describe(item, reveal) : []));
  details.hidden = !item;
}

function switchTo(view: number): void {
  picker.selectedIndex = view;
  root = treeOf(view).root;
  layouts = new Layouts(linksByGroup(treeOf(view)));
}

function showFromStart(): void {
  select(undefined);
  const whole = layouts.boxOf(root);
  const [first = whole] = [...layouts.of(root).boxes.values()].sort((a, b) => a.y - b.y);
  camera.introduce(whole, first);
}

/** Selects an item, and folds or unfolds it. Its title stays where it is on the screen. */
function activate(item: Item): void {
  const before = layouts.boxOf(item);
  if (item.children.length > 0) layouts.setOpen(item, !item.isOpen);
  const after = layouts.boxOf(item);
  select(item);
  camera.pan(before.x - after.x, before.y - after.y);
  drawing.elements.get(item)?.focus({ preventScroll: true });
}

/** Unfolds all that hides an item, and goes there. */
function reveal(item: Item): void {
  const { path } = drawn(item);
  if (path[0] !== root) switchTo(trees.findIndex((tree) => tree?.root === path[0]));
  for (const group of path.slice(0, -1)) layouts.setOpen(group, true);
  select(item);
  camera.focus(layouts.boxOf(drawn(item)));
}

function foldAll(): void {
  for (const item of drawing.elements.keys()) layouts.setOpen(item, false);
  showFromStart();
}

document.title = data.title;
byId('title').textContent = data.title;
for (const { title } of data.views) picker.append(html('option', {}, [title]));
picker.hidden = data.views.length === 1;
picker.addEventListener('change', () => {
  switchTo(picker.selectedIndex);
  showFromStart();
});
byId('zoom-in').addEventListener('click', () => camera.zoomBy(ZOOM_STEP));
byId('zoom-out').addEventListener('click', () => camera.zoomBy(1 / ZOOM_STEP));
byId('fit').addEventListener('click', () => camera.fit(layouts.boxOf(root)));
byId('fold').addEventListener('click', foldAll);
byId('canvas').addEventListener(
  'click',
  ({ target, currentTarget }) => target === currentTarget && select(undefined),
);
document.addEventListener('keydown', ({ key }) => key === 'Escape' && select(undefined));
setUpSearch(allTrees, reveal);

switchTo(0);
showFromStart();
