// The packages form layers: each imports only those it builds on, and what they build on.
import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import ts from 'typescript';
import { describe, expect, test } from 'vitest';
import { BUILDING_BLOCKS, findPackage, installedWith } from '../build/workspace.js';

const BUILDS_ON = {
  'should-use': [],
  'trace-type': [],
  tensor: [],
  protos: [],
  'handle-data': ['tensor', 'protos'],
  'op-defs': ['tensor'],
  'shape-registry': ['op-defs', 'handle-data'],
  'graph-core': ['shape-registry'],
  'graph-passes': ['graph-core'],
  kernels: ['graph-core'],
  compiler: ['op-defs'],
  wasm: ['compiler'],
  native: ['wasm'],
  runtime: ['graph-core', 'kernels', 'wasm'],
  'unified-api': ['runtime', 'trace-type', 'should-use'],
  autodiff: ['unified-api'],
  keras: ['unified-api'],
  tflite: ['graph-core'],
  'model-io': ['graph-passes', 'keras', 'tflite'],
  workers: ['model-io'],
  webgpu: ['compiler', 'model-io'],
  remote: ['unified-api'],
  'unified-api-testutil': ['unified-api', 'autodiff'],
  cli: ['model-io', 'native', 'remote', 'webgpu'],
  tensorweave: ['autodiff', 'workers', 'cli'],
};

const root = fileURLToPath(new URL('../../packages', import.meta.url));
const packages = readdirSync(root);
const manifest = (name) => JSON.parse(readFileSync(`${root}/${name}/package.json`, 'utf8'));
const below = (name) => BUILDS_ON[name].flatMap((lower) => [lower, ...below(lower)]);
const sibling = (specifier) => /^(?:@tensorweave\/|(?=tensorweave$))([\w-]+)/.exec(specifier)?.[1];
const packageOf = (specifier) => /^(@[^/]+\/)?[^/]+/.exec(specifier)[0];
const misplaced = (name, specifiers) =>
  specifiers.filter((specifier) => sibling(specifier) && !below(name).includes(sibling(specifier)));

function importsOf(name) {
  const source = `${root}/${name}/src/`;
  return readdirSync(source, { recursive: true })
    .filter((file) => /\.[jt]s$/.test(file))
    .flatMap((file) =>
      ts
        .preProcessFile(readFileSync(source + file, 'utf8'))
        .importedFiles.map(({ fileName }) => ({ from: source + file, specifier: fileName })),
    );
}

test('an import against the order is found', () => {
  const imports = ['@tensorweave/tensor', '@tensorweave/kernels', 'tensorweave', 'protobufjs'];
  expect(misplaced('graph-core', imports)).toEqual(['@tensorweave/kernels', 'tensorweave']);
});

describe.each(packages)('%s', (name) => {
  const imports = importsOf(name);
  const bare = imports.map(({ specifier }) => specifier).filter((specifier) => !specifier.startsWith('.'));
  const { dependencies, peerDependencies, imports: aliases = {} } = manifest(name);
  const declared = Object.keys({ ...dependencies, ...peerDependencies });

  test('imports only from the layers below it', () => {
    expect(misplaced(name, [...bare, ...declared])).toEqual([]);
  });

  test('reaches no other package by a relative path', () => {
    const escapes = imports.filter(
      ({ from, specifier }) =>
        specifier.startsWith('.') &&
        !fileURLToPath(new URL(specifier, `file://${from}`)).startsWith(`${root}/${name}/`),
    );
    expect(escapes).toEqual([]);
  });

  test('declares what it imports', () => {
    const needed = bare
      .map((specifier) => aliases[specifier]?.default ?? specifier)
      .filter((specifier) => !specifier.startsWith('node:'))
      .map(packageOf);
    expect(needed.filter((dependency) => !declared.includes(dependency))).toEqual([]);
  });
});

test.each(BUILDING_BLOCKS)(
  'the building block %s installs no third party but protobufjs and long',
  (name) => {
    const thirdParties = installedWith(name).filter((other) => !findPackage(other));
    expect(thirdParties.filter((other) => !['protobufjs', 'long'].includes(other))).toEqual([]);
  },
);
