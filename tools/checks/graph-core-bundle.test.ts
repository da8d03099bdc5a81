// graph-core is usable without the runtime, and protos costs only what is used of it.
import { fileURLToPath } from 'node:url';
import { runInNewContext } from 'node:vm';
import { buildSync } from 'esbuild';
import { describe, expect, test } from 'vitest';

const root = fileURLToPath(new URL('../../', import.meta.url));

function bundle(contents: string): { code: string; files: string[] } {
  const { outputFiles, metafile } = buildSync({
    stdin: { contents, resolveDir: root },
    absWorkingDir: root,
    tsconfig: `${root}tsconfig.json`,
    bundle: true,
    minify: true,
    platform: 'browser',
    target: 'es2022',
    globalName: 'lib',
    metafile: true,
    write: false,
  });
  const [{ inputs }] = Object.values(metafile.outputs);
  return {
    code: outputFiles[0].text,
    files: Object.keys(inputs).filter((file) => inputs[file].bytesInOutput > 0),
  };
}

describe('bundled alone, graph-core', () => {
  const { code, files } = bundle("export * from './packages/graph-core/src/index.ts'");

  test('holds no kernel', () => {
    const packages = new Set(files.flatMap((file) => /^packages\/([\w-]+)\//.exec(file)?.[1] ?? []));
    expect([...packages].sort()).toEqual([
      'graph-core',
      'handle-data',
      'op-defs',
      'protos',
      'shape-registry',
      'tensor',
    ]);
  });

  test("reads, infers and writes with no eval and nothing of Node's", () => {
    const program = `
      const graph = lib.importGraphDef('node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_INT32 } } }');
      const x = graph.getTensor('x:0');
      x.setShape([3]);
      graph.createOp('Pack', [x, x], { name: 'y' });
      String(lib.importGraphDef(lib.exportGraphDef(graph)).getTensor('y:0').shape)`;
    const globals = { TextEncoder, TextDecoder, Uint8Array, ArrayBuffer };
    const shape = runInNewContext(`globalThis.self = globalThis;${code};${program}`, globals, {
      contextCodeGeneration: { strings: false },
    });
    expect(shape).toBe('[2,3]');
  });
});

test('who reads only binary GraphDefs bundles neither the text format nor other messages', () => {
  const { code, files } = bundle("export { decodeMessage, GraphDef } from './packages/protos/src/index.ts'");
  expect(files.filter((file) => file.includes('/text'))).toEqual([]);
  expect([code.includes('nodeDef'), code.includes('metaGraphs')]).toEqual([true, false]);
});
