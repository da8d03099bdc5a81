// Shows the signatures of a model whose folder is dropped on the page or picked.
import * as tw from 'tensorweave';
import { byId, element } from './dom.js';

/** Every file at or under a dropped entry, as [path, File]. */
async function filesOf(entry) {
  if (entry.isFile)
    return [[entry.fullPath.slice(1), await new Promise((...settle) => entry.file(...settle))]];
  const reader = entry.createReader();
  const files = [];
  // A folder is listed in batches, and an empty one ends them.
  for (;;) {
    const batch = await new Promise((...settle) => reader.readEntries(...settle));
    if (batch.length === 0) return files;
    for (const child of batch) files.push(...(await filesOf(child)));
  }
}

function describeSignature(model, { name, inputs, outputs }) {
  const rows = Object.entries({ input: inputs, output: outputs }).flatMap(([role, specs]) =>
    Object.entries(specs).map(([key, { dtype, shape }]) =>
      element(
        'tr',
        '',
        element('th', '', role),
        ...[key, dtype, shape].map((cell) => element('td', '', cell)),
      ),
    ),
  );
  const missing = model.missingOps(name);
  const problem =
    missing.length > 0 ? element('p', 'problem', `It cannot run here without ${missing.join(', ')}.`) : '';
  return [element('h3', '', name), element('table', '', ...rows), problem];
}

function describeGraph(model) {
  const signatures = Object.values(model.signatureSpecs);
  const facts = [
    model.format,
    model.tags.length > 0 && `tags: ${model.tags.join(', ')}`,
    model.tensorflowVersion && `TensorFlow ${model.tensorflowVersion}`,
    signatures.length === 0 && 'no signatures',
  ];
  return [
    element('p', '', facts.filter(Boolean).join(' · ')),
    ...signatures.flatMap((signature) => describeSignature(model, signature)),
  ];
}

async function show(files) {
  const view = byId('signatures');
  view.replaceChildren(element('p', '', 'Reading…'));
  try {
    view.replaceChildren(...(await tw.inspectModel(await files)).flatMap(describeGraph));
  } catch (error) {
    view.replaceChildren(element('p', 'problem', error.message));
  }
}

export function showDroppedModels() {
  byId('picker').addEventListener('change', ({ target }) => show(target.files));
  // The whole page takes the drop, since one that just missed the box would make the browser leave the page.
  for (const type of ['dragover', 'dragleave', 'drop']) {
    document.addEventListener(type, (event) => {
      event.preventDefault();
      byId('drop').classList.toggle('over', type === 'dragover');
    });
  }
  document.addEventListener('drop', ({ dataTransfer }) => {
    const entries = [...dataTransfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
    if (entries.length > 0) show(Promise.all(entries.map(filesOf)).then((lists) => new Map(lists.flat())));
  });
}
