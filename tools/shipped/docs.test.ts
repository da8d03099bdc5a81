// Every ```js block in the docs runs, on the built packages, as a module of its own in `examples`.
// A statement followed by `// => value` must give that value.
import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import ts from 'typescript';
import { describe, expect, test } from 'vitest';

const root = fileURLToPath(new URL('../..', import.meta.url));
const within = (folder, suffix = '') =>
  existsSync(join(root, folder))
    ? readdirSync(join(root, folder)).map((name) => `${folder}/${name}${suffix}`)
    : [];
const pages = [
  'README.md',
  'CONTRIBUTING.md',
  ...within('docs'),
  ...['packages', 'examples', 'tools'].flatMap((folder) => within(folder, '/README.md')),
].filter((page) => page.endsWith('.md') && existsSync(join(root, page)));

function withAssertions(code) {
  const edits = [];
  const visit = (node) => {
    const claim = ts.isExpressionStatement(node) && /^\s*\/\/ => (.*)/.exec(code.slice(node.end));
    if (claim) edits.push({ node, text: `assertExample(${node.expression.getText()}, (${claim[1]}\n));` });
    else ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile('example.js', code, ts.ScriptTarget.Latest, true));
  const checked = edits.reduceRight(
    (text, edit) => text.slice(0, edit.node.getStart()) + edit.text + text.slice(edit.node.end),
    code,
  );
  return `import { deepStrictEqual as assertExample } from 'node:assert';${checked}`;
}

/** Gives what the example printed on failing, or undefined. */
function failureOf(code) {
  return new Promise((resolve) => {
    const options = { cwd: join(root, 'examples'), timeout: 50_000 };
    const child = execFile(process.execPath, ['--input-type=module'], options, (error, _, stderr) =>
      resolve(error ? stderr || String(error) : undefined),
    );
    child.stdin.end(withAssertions(code));
  });
}

const anchorsOf = (path) =>
  [...readFileSync(path, 'utf8').matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test('an example that claims a wrong value fails', async () => {
  expect(await failureOf('[1 + 1]; // => [2]')).toBeUndefined();
  expect(await failureOf('[1 + 1]; // => [3]')).toContain('AssertionError');
});

describe.each(pages)('%s', (page) => {
  const text = readFileSync(join(root, page), 'utf8');

  for (const { 1: code, index } of text.matchAll(/^```js\n(.*?)^```/gms)) {
    test(`the example at line ${text.slice(0, index).split('\n').length} runs`, async () => {
      expect(await failureOf(code)).toBeUndefined();
    });
  }

  test('its links lead to files and headings that exist', () => {
    const links = [...text.replace(/^```.*?^```|`[^`]*`/gms, '').matchAll(/\]\((?!https?:)([^)]+)/g)];
    const isBroken = (link) => {
      const [file, anchor] = link.split('#');
      const path = file ? join(root, dirname(page), file) : join(root, page);
      return !existsSync(path) || (anchor !== undefined && !anchorsOf(path).includes(anchor));
    };
    expect(links.map(([, link]) => link).filter(isBroken)).toEqual([]);
  });
});
