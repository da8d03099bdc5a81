// Writes src/generated from proto/: the message classes with their types, and the schema of the text format.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import protobuf from 'protobufjs';
import pbjs from 'protobufjs-cli/pbjs.js';

const path = (relative) => fileURLToPath(new URL(`../${relative}`, import.meta.url));
const sources = readdirSync(path('proto'))
  .sort()
  .map((file) => path(`proto/${file}`));

function rewrite(file, replacements) {
  let text = readFileSync(file, 'utf8');
  for (const [pattern, replacement] of replacements) {
    if (text.search(pattern) < 0) throw new Error(`The output of pbjs no longer matches ${pattern}`);
    text = text.replace(pattern, replacement);
  }
  writeFileSync(file, text);
}

/** pbjs declares the types. The code that it writes beside them is replaced by `writeTables`. */
async function writeTypes() {
  const omitted = ['verify', 'convert', 'delimited', 'typeurl', 'create', 'service'];
  await promisify(pbjs.main)([
    ...[
      '-t',
      'static-module',
      '-w',
      'esm',
      '--dts',
      '--force-message',
      '-o',
      path('src/generated/messages.js'),
    ],
    ...omitted.map((feature) => `--no-${feature}`),
    ...sources,
  ]);
  rewrite(path('src/generated/messages.d.ts'), [
    [/^import Long = .*$/m, "import type Long from 'long';"],
    [/^ *\/\*\*[\s\S]*?\*\/\n/gm, ''],
    [/^ *(export )?interface I[A-Z]\w* extends [^{]*\{\s*\}\n/gm, ''],
  ]);
}

const nameOf = (type) => type.fullName.slice(1);

/** A field as `defineMessage` takes it. */
function rowOf({ id, name, type, resolvedType, keyType, map, repeated, partOf }) {
  const value =
    resolvedType instanceof protobuf.Type ? nameOf(resolvedType) : `'${resolvedType ? 'int32' : type}'`;
  if (map) return `[${id}, '${name}', defineEntry('${keyType}', ${value}), 'map']`;
  if (repeated) return `[${id}, '${name}', ${value}, 'list']`;
  return `[${id}, '${name}', ${value}${partOf ? `, 'single', '${partOf.name}'` : ''}]`;
}

/** The mark lets bundlers drop what is not used. */
function definitionOf(type) {
  if (type instanceof protobuf.Enum) return `/* @__PURE__ */ defineEnum(${JSON.stringify(type.values)})`;
  const rows = type.fieldsArray.toSorted((a, b) => a.id - b.id).map(rowOf);
  const nested = type.nestedArray.map((inner) => `${inner.name}: ${definitionOf(inner)}`);
  const members = nested.length > 0 ? `, { ${nested.join(', ')} }` : '';
  return `/* @__PURE__ */ defineMessage('${type.name}', () => [${rows.join(', ')}]${members})`;
}

function writeTables() {
  const root = new protobuf.Root().loadSync(sources).resolveAll();
  const lines = [
    "import { defineEntry, defineEnum, defineMessage } from '../codec/define.js';",
    ...root.nestedArray.map((type) => `export const ${type.name} = ${definitionOf(type)};`),
  ];
  writeFileSync(path('src/generated/messages.js'), `${lines.join('\n')}\n`);
}

function writeTextSchema() {
  // The schema is one string that no bundler can trim, so it leaves out the messages that are never files.
  const stored = sources.filter((file) => !file.endsWith('master.proto'));
  const root = new protobuf.Root().loadSync(stored, { keepCase: true }).resolveAll();
  const messages = {};
  const enums = {};
  const describe = (field) => {
    const type = field.resolvedType ? nameOf(field.resolvedType) : field.type;
    if (!field.map) return field.repeated ? [field.id, type, 1] : [field.id, type];
    const entry = `map<${field.keyType},${type}>`;
    messages[entry] = { key: [1, field.keyType], value: [2, type] };
    return [field.id, entry, 1];
  };
  const visit = (type) => {
    if (type instanceof protobuf.Enum) enums[nameOf(type)] = { ...type.values };
    if (!(type instanceof protobuf.Type)) return;
    messages[nameOf(type)] = Object.fromEntries(
      type.fieldsArray.map((field) => [field.name, describe(field)]),
    );
    type.nestedArray.forEach(visit);
  };
  root.nestedArray.forEach(visit);
  const names = root.nestedArray
    .filter((type) => type instanceof protobuf.Type)
    .map(({ name }) => `'${name}'`);
  writeFileSync(
    path('src/generated/text-schema.ts'),
    `export type MessageName = ${names.join(' | ')};\n` +
      `export const TEXT_SCHEMA: string = '${JSON.stringify({ messages, enums })}';\n`,
  );
}

mkdirSync(path('src/generated'), { recursive: true });
await writeTypes();
writeTables();
writeTextSchema();
