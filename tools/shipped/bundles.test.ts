// The built packages in a user's bundle: each within its size budget, with no more than is used, and needing no Node.
import { createRequire } from 'node:module';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { packages } from '../build/workspace.js';
import { BUDGETS, SLIM_AFTER_A_RUN } from '../size/budgets.js';
import { bundle, kilobytesLoadedBy } from '../size/measure.js';

const exportsOf = (id) => ({ names: '*', from: `@tensorweave/${id}` });

test('every package has a size budget', () => {
  const hasBudget = ({ manifest }) =>
    BUDGETS.some(({ names, from }) => names === '*' && from === manifest.name);
  expect(packages.filter((each) => !hasBudget(each))).toEqual([]);
});

test.each(BUDGETS)(
  '$names from $from costs at most $kilobytes kB, and $lazyKilobytes on demand',
  async (budget) => {
    const { kilobytes, lazyKilobytes } = await bundle(budget);
    expect(kilobytes).toBeLessThanOrEqual(budget.kilobytes);
    expect(lazyKilobytes).toBeLessThanOrEqual(budget.lazyKilobytes);
  },
);

test('tensorweave/slim stays within its budget once it has run a model', async () => {
  const loaded = await kilobytesLoadedBy(SLIM_AFTER_A_RUN, SLIM_AFTER_A_RUN.program);
  expect(loaded).toBeGreaterThan((await bundle(SLIM_AFTER_A_RUN)).kilobytes);
  expect(loaded).toBeLessThanOrEqual(SLIM_AFTER_A_RUN.kilobytes);
});

test.each(packages)('$id tells bundlers that importing it does nothing', ({ manifest }) => {
  expect(manifest.sideEffects).toBe(false);
  expect(manifest.exports['.'].module.default).toBe('./dist/modules/index.js');
});

test.each(packages.filter(({ id }) => id !== 'cli' && id !== 'remote'))(
  'a bundler finds in $id the names that Node does',
  async ({ folder, manifest }) => {
    const { names } = await bundle({ names: '*', from: manifest.name });
    expect(names.toSorted()).toEqual(Object.keys(createRequire(import.meta.url)(`${folder}/dist/index.js`)));
  },
);

test('graph-core bundles no kernel', async () => {
  const held = (await bundle(exportsOf('graph-core'))).packages;
  expect(held).toEqual(['graph-core', 'handle-data', 'op-defs', 'protos', 'shape-registry', 'tensor']);
});

test.each([
  ['*', '@tensorweave/graph-core/bare', false],
  ['{ BareGraph, importMetaGraphInto, exportGraphDef }', '@tensorweave/graph-core', true],
])("%s from %s bundles none of TensorFlow's tables", async (names, from, hasProtobuf) => {
  const { code } = await bundle({ names, from });
  // Only a signature names the first, and only the table of shape functions the second.
  expect(['filter_sizes', 'EncodePng'].filter((text) => code.includes(text))).toEqual([]);
  expect(code.includes('invalid wire type')).toBe(hasProtobuf);
});

test('who reads only binary GraphDefs bundles neither the text format nor other messages', async () => {
  const { code } = await bundle({ names: '{ decodeMessage, GraphDef }', from: '@tensorweave/protos' });
  expect(['nodeDef', 'node_def', 'metaGraphs'].filter((name) => code.includes(name))).toEqual(['nodeDef']);
});

const TEXT = { TextEncoder, TextDecoder, Uint8Array, ArrayBuffer };

/** Runs `program` with the bundle as `lib`, where there is no eval and nothing but the language and `globals`. */
async function runBare(imported, program: string, globals: object): Promise<unknown> {
  const { code } = await bundle({
    ...imported,
    options: { format: 'iife', globalName: 'lib', splitting: false },
  });
  const options = { contextCodeGeneration: { strings: false } };
  return runInNewContext(`globalThis.self = globalThis;${code};${program}`, { ...globals }, options);
}

test.each([
  {
    name: 'should-use',
    program:
      'try { lib.checkUsage(() => void lib.addShouldUseWarning({})); } catch (error) { error.message; }',
    output: 'Object was never used',
    globals: { console },
  },
  {
    name: 'trace-type',
    program: 'lib.specialize((x) => () => String(lib.fromObject(x)))({ a: [1], f: Math.max })',
    output: '{a: [1], f: <function max #1>}',
    globals: {},
  },
  {
    name: 'graph-core',
    program: `
      const graph = lib.importGraphDef('node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_INT32 } } }');
      const x = graph.getTensor('x:0');
      x.setShape([3]);
      graph.createOp('Pack', [x, x], { name: 'y' });
      String(lib.importGraphDef(lib.exportGraphDef(graph)).getTensor('y:0').shape)`,
    output: '[2,3]',
    globals: TEXT,
  },
])("$name runs with no eval and nothing of Node's", async ({ name, program, output, globals }) => {
  expect(await runBare(exportsOf(name), program, globals)).toContain(output);
});

test("a bundle with only the umbrella's graph names still folds constants with the runtime's kernels", async () => {
  const program = `
    const graph = new lib.Graph();
    const [nine] = graph.createOp('Const', [], { attrs: { value: lib.tensor(9), dtype: 'float32' } }).outputs;
    lib.tryEvaluateConstant(graph.createOp('Sqrt', [nine]).outputs[0])?.item()`;
  const imported = { names: '{ Graph, tensor, tryEvaluateConstant }', from: 'tensorweave' };
  expect(await runBare(imported, program, { ...TEXT, performance })).toBe(3);
});
