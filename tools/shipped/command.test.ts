// The built `tensorweave` command as a shell runs it, and every ```sh block of its manual.
import { spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { scratch } from '../../packages/cli/test/command.js';

const root = fileURLToPath(new URL('../..', import.meta.url));

/** Runs a script in an empty folder that has the repository's `examples`, with the command on the path. */
function shell(script: string) {
  const launcher = scratch('tensorweave');
  const cwd = dirname(launcher);
  writeFileSync(
    launcher,
    `#!/bin/sh\nexec "${process.execPath}" "${root}packages/tensorweave/dist/bin.js" "$@"\n`,
    { mode: 0o755 },
  );
  symlinkSync(join(root, 'examples'), join(cwd, 'examples'));
  const env = { ...process.env, PATH: `${cwd}:${process.env.PATH}`, NO_COLOR: '1' };
  const { status, stdout, stderr } = spawnSync('bash', ['-eo', 'pipefail', '-c', script], {
    cwd,
    env,
    encoding: 'utf8',
  });
  return { status, stdout, stderr };
}

test('it exits with 1 for a failure and 2 for a wrong call, with no stack trace', () => {
  expect(shell('tensorweave show absent')).toEqual({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(/^error: .*\n$/),
  });
  expect(shell('tensorweave show').status).toBe(2);
});

test('it is quiet on a closed pipe, and loses nothing to a slow one', () => {
  const page = 'tensorweave view examples/digits/model -o -';
  expect(shell(`${page} | head -c 9`)).toEqual({ status: 0, stdout: '<!doctype', stderr: '' });
  expect(shell(`${page} | tail -n 1`).stdout).toBe('</html>\n');
});

test("the library's entry does not load the command", () => {
  expect(readFileSync(join(root, 'packages/tensorweave/dist/index.js'), 'utf8')).not.toContain(
    '@tensorweave/cli',
  );
});

for (const page of ['docs/cli.md', 'packages/cli/README.md']) {
  const text = readFileSync(join(root, page), 'utf8');
  // A ```text block straight after an example is a part of its output.
  for (const { 1: script, 2: shown = '', index } of text.matchAll(
    /^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```)?/gms,
  )) {
    test(`the example at ${page}:${text.slice(0, index).split('\n').length} runs`, () => {
      const { status, stdout, stderr } = shell(script);
      expect(status, stderr).toBe(0);
      for (const line of shown.split('\n').filter((line) => line.trim() !== '...'))
        expect(stdout).toContain(line);
    });
  }
}
