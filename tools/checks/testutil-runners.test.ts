// The built test utilities pass and fail under Node's own runner, loaded with `import` and with `require`.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

const MODULES = {
  test: 'node:test',
  tw: '@tensorweave/unified-api',
  util: '@tensorweave/unified-api-testutil',
};

const SUITE = `
  const square = (_, [x]) => [tw.square(x)];
  test.it('right', () => {
    util.runEverywhere(square, [3], { expected: [9] });
    util.checkGradients(square, [3]);
    util.assertClose(tw.square(3), 9);
  });
  test.it('wrong value', () => void util.runEverywhere(square, [3], { expected: [6] }));
  test.it('wrong gradient', () => util.checkGradients((_, [x]) => [tw.mul(x, tw.stopGradient(x))], [3]));
`;

test.each([
  ['module', (name, from) => `import * as ${name} from '${from}';`],
  ['commonjs', (name, from) => `const ${name} = require('${from}');`],
])('node:test reports their failures in a %s file', (type, load) => {
  const { status, stdout } = spawnSync(process.execPath, [`--input-type=${type}`, '--test-reporter=tap'], {
    cwd: fileURLToPath(new URL('../../examples', import.meta.url)),
    input:
      Object.entries(MODULES)
        .map(([name, from]) => load(name, from))
        .join('') + SUITE,
    encoding: 'utf8',
  });
  expect(stdout.match(/^(not )?ok .*/gm)).toEqual([
    'ok 1 - right',
    'not ok 2 - wrong value',
    'not ok 3 - wrong gradient',
  ]);
  expect(stdout).toContain('output 0: element [] is 9, expected 6');
  expect(status).toBe(1);
});
