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

/** What pbjs writes for each step of shared-steps.js, and the call that takes its place. */
const SHARED_STEPS = [
  [/^import \$protobuf .*$/m, `$&\nimport * as $steps from '../../scripts/shared-steps.js';`],
  [/for \(let keys = \$Object\.keys\(properties\).*\n.*\n.*/g, '$steps.copyFields(this, properties);'],
  [/if \(!writer\)[\s\S]*?throw .*/g, 'writer = $steps.startEncoding(writer, _depth ??= 0);'],
  [
    /if \(message\.\$unknowns != null[\s\S]*?return writer;/g,
    'return $steps.finishEncoding(writer, message);',
  ],
  [
    /if \(!\(reader instanceof[\s\S]*?(let end, .*)[\s\S]*?reader\.len = end;\s+\}/g,
    '$1 const outerEnd = $steps.startDecoding(reader = $steps.readerOf(reader), length, _depth ??= 0); end = reader.len;',
  ],
  [
    /reader\.skipType\((wireType|tag & 7), _depth, tag\);[\s\S]*?return message;/g,
    '$steps.readUnknown(reader, message, start, $1, _depth, tag); } return $steps.finishDecoding(reader, message, outerEnd);',
  ],
  [
    /if \(!\((message\.\w+) && \1\.length\)\)\s+\1 = \[\];\s+\1\.push\((.*)\);/g,
    '$1 = $steps.append($1, $2);',
  ],
  [
    /if \((message\.\w+) === \$util\.emptyObject\)(?:.*\n){6}\s+key = "";\s+value = null;[\s\S]*?\|\| new ([\w.]+)\(\);/g,
    '$1 = $steps.readEntry(reader, $1, $2, _depth);',
  ],
  [
    /const valuesById = .*([\s\S]*?)return values;/g,
    (_, members) =>
      `return $steps.enumOf({${members.replace(/values\[.* = ("\w+")\] = (-?\d+);/g, '$1: $2,')}});`,
  ],
  // No message of ours is a group, which is all that has an end tag.
  [/if \(tag === _end\) \{[^}]*\}/g, ''],
];

function rewrite(file, replacements) {
  let text = readFileSync(file, 'utf8');
  for (const [pattern, replacement] of replacements) {
    if (text.search(pattern) < 0) throw new Error(`The output of pbjs no longer matches ${pattern}`);
    text = text.replace(pattern, replacement);
  }
  writeFileSync(file, text);
}

async function writeMessages() {
  const file = path('src/generated/messages.js');
  const omitted = ['verify', 'convert', 'delimited', 'typeurl', 'create', 'service'];
  await promisify(pbjs.main)([
    ...['-t', 'static-module', '-w', 'esm', '--dts', '--force-message', '-o', file],
    ...omitted.map((feature) => `--no-${feature}`),
    ...sources,
  ]);
  rewrite(file, [
    [/^ *\/\*\*[\s\S]*?\*\/\n/gm, ''],
    // Messages name each other directly and not through a global root, so bundlers drop the unused ones.
    [/ = \$root\.\w+ = \(/g, ' = /* @__PURE__ */ ('],
    [/^const \$root = .*$|^export \{\s+\$root as default\s+\};/gm, ''],
    [/\$root\./g, ''],
    ...SHARED_STEPS,
    // A field that is not a message's own has its default value, which is not written anyway.
    [/ && \$Object\.hasOwnProperty\.call\(message, "\w+"\)/g, ''],
    [
      /if \((message\.\w+) != null && \1\.length\)\s+for \(let i = 0; i < \1\.length; \+\+i\)\s+(.*)\1\[i\]/g,
      'if ($1) for (const item of $1) $2item',
    ],
    [/if \((message\.\w+) != null && \1 !== (?:""|0|false)\)/g, 'if ($1)'],
    // Map entries are written in key order, so equal messages give equal bytes.
    [/\$Object\.keys\(message\.\w+\)/g, '$&.sort()'],
  ]);
  rewrite(path('src/generated/messages.d.ts'), [
    [/^import Long = .*$/m, "import type Long from 'long';"],
    [/^ *\/\*\*[\s\S]*?\*\/\n/gm, ''],
    [/^ *(export )?interface I[A-Z]\w* extends [^{]*\{\s*\}\n/gm, ''],
  ]);
}

function writeTextSchema() {
  // The schema is one string that no bundler can trim, so it leaves out the messages that are never files.
  const stored = sources.filter((file) => !file.endsWith('master.proto'));
  const root = new protobuf.Root().loadSync(stored, { keepCase: true }).resolveAll();
  const nameOf = (type) => type.fullName.slice(1);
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
await writeMessages();
writeTextSchema();
