// Writes src/generated: the `view` page's bundled script, style and markup as strings, and the package's version.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));
const read = (...path) => readFileSync(join(root, ...path), 'utf8');

function bundle(entry) {
  const options = { absWorkingDir: root, bundle: true, minify: true, write: false, metafile: true };
  const { outputFiles, metafile } = buildSync({
    ...options,
    entryPoints: [entry],
    target: 'es2022',
    legalComments: 'none',
  });
  return { text: outputFiles[0].text, inputs: Object.keys(metafile.inputs) };
}

/** Every page carries copies of the libraries, and so must carry their licences. */
function licencesOf(inputs) {
  const folders = new Set(
    inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []),
  );
  const namesByText = new Map();
  for (const folder of folders) {
    const text = read(folder, 'LICENSE').trim();
    namesByText.set(text, [...(namesByText.get(text) ?? []), JSON.parse(read(folder, 'package.json')).name]);
  }
  return [...namesByText].map(([text, names]) => `/*! ${names.join(', ')}\n\n${text}\n*/\n`).join('');
}

const script = bundle('page/main.ts');
const parts = {
  MARKUP: read('page/body.html'),
  STYLE: bundle('page/style.css').text,
  SCRIPT: script.text + licencesOf(script.inputs),
};
// A browser reads CRLF as LF before it checks a script against its hash.
const declarations = Object.entries(parts).map(
  ([name, text]) => `export const ${name}: string = ${JSON.stringify(text.replaceAll('\r\n', '\n'))};\n`,
);
mkdirSync(join(root, 'src/generated'), { recursive: true });
writeFileSync(
  join(root, 'src/generated/page.ts'),
  `// Made from page/ by scripts/generate.js.\n${declarations.join('')}`,
);
writeFileSync(
  join(root, 'src/generated/version.ts'),
  `// Made from package.json by scripts/generate.js.\nexport const VERSION = '${JSON.parse(read('package.json')).version}';\n`,
);
