// Node starts sooner when the libraries that a program may never need wait for their first use.
import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';

const built = new URL('../../packages/tensorweave/dist/index.js', import.meta.url);

function librariesLoadedBy(code) {
  const program = `
    import { createRequire } from 'node:module';
    import * as tw from '${built}';
    ${code};
    console.log(Object.keys(createRequire('${built}').cache).join());`;
  const files = String(execFileSync(process.execPath, ['--input-type=module', '-e', program]));
  return ['re2js'].filter((name) => files.includes(`node_modules/${name}/`));
}

test.each([
  ['tw.function((x) => tw.add(x, x))(tw.ones([2]))', []],
  ["tw.executeOp('RegexFullMatch', [tw.tensor('a'), tw.tensor('a+')])", ['re2js']],
])('%s loads %j', (code, libraries) => {
  expect(librariesLoadedBy(code)).toEqual(libraries);
});
