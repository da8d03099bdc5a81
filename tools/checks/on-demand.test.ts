// Node starts sooner when what a program may never need waits for its first use.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../build/workspace.js';

const REPORT_LOADS = `import { writeSync } from 'node:fs';
  export const load = (url, context, next) => (writeSync(1, url + '\\n'), next(url, context));`;

/** The URLs of the ES modules, and the paths of the CommonJS ones. */
function filesLoadedBy(entry, code) {
  const program = `
    import { createRequire, register } from 'node:module';
    register("data:text/javascript,${encodeURIComponent(REPORT_LOADS)}");
    const tw = await import('${entry}');
    ${code};
    console.log(Object.keys(createRequire(import.meta.url).cache).join('\\n'));`;
  const options = { cwd: join(root, 'examples'), encoding: 'utf8' };
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    ['--input-type=module', '-e', program],
    options,
  );
  expect(status, stderr).toBe(0);
  return stdout.split('\n');
}

test.each([
  ['tw.function((x) => tw.add(x, x))(tw.ones([2]))', []],
  ["tw.executeOp('RegexFullMatch', [tw.tensor('a'), tw.tensor('a+')])", ['re2js']],
])('%s loads the libraries %j', (code, libraries) => {
  const names = filesLoadedBy('tensorweave', code).flatMap(
    (file) => /.*node_modules\/([^/]+)/.exec(file)?.[1] ?? [],
  );
  expect([...new Set(names)]).toEqual(libraries);
});

test('tensorweave/slim runs a dense model on the cores of the packages that have one', () => {
  const run = `(await tw.loadModel('digits/model')).signatures.serving_default(tw.tensor(new Float32Array(64), { shape: [1, 8, 8, 1] }))`;
  const whole = filesLoadedBy('tensorweave/slim', run).flatMap(
    (file) => /([\w-]+)\/dist\/index\.js$/.exec(file)?.[1] ?? [],
  );
  const advice = "A core imports a name that is not in its sibling's: see tools/build/cores.ts";
  expect(whole.sort(), advice).toEqual(['compiler', 'handle-data', 'protos', 'tensor', 'wasm']);
});

test('the two entries share their classes and settings', () => {
  const code = `const full = await import('tensorweave');
    const model = await tw.loadModel('digits/model');
    if (!(model instanceof full.Model && model.graph instanceof full.Graph && tw.configure === full.configure)) process.exit(1)`;
  expect(
    filesLoadedBy('tensorweave/slim', code).some((file) => file.endsWith('model-io/dist/index.js')),
  ).toBe(true);
});
