// The default reporter and the report at exit, seen from outside the process.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { countReports } from './support.js';

const folder = mkdtempSync(join(tmpdir(), 'should-use-'));
afterAll(() => rmSync(folder, { recursive: true }));

function run(program: string) {
  const file = join(folder, 'program.mts');
  const entry = JSON.stringify(new URL('../src/index.ts', import.meta.url).href);
  const names =
    'addShouldUseWarning as watch, checkUsage, mustUseResultOrFatal, setReporter, shouldUseResult';
  writeFileSync(file, `import { ${names} } from ${entry};\n${program}`);
  return spawnSync(process.execPath, ['--expose-gc', '--import', 'tsx', file], {
    encoding: 'utf8',
    timeout: 30_000,
  });
}

test('warns on stderr at exit, once per call site, and lets the process end', () => {
  const { status, stdout, stderr } = run(`
    globalThis.kept = [1, 2, 3].map((n) => watch({ n }));
    watch({ other: 1 });
    checkUsage(async () => { watch({ stalled: 1 }); await new Promise(() => {}); });`);
  expect([status, stdout, countReports(stderr)]).toEqual([0, '', 3]);
});

test('a fatal value still unused at exit makes the status non-zero', () => {
  const { status, stderr } = run('globalThis.kept = watch({}, { fatal: true });');
  expect([status, countReports(stderr)]).toEqual([1, 1]);
});

test('a fatal value ends the process when it is collected', () => {
  const { status, stderr } = run('mustUseResultOrFatal(() => ({}))(); setInterval(gc, 1);');
  expect([status, countReports(stderr)]).toEqual([1, 1]);
});

test('setReporter replaces both, and hears of standard decorators', () => {
  const { status, stdout, stderr } = run(`
    class Table {
      #rows = 2;
      @shouldUseResult select() { return { rows: this.#rows }; }
      @mustUseResultOrFatal static open() { return new Table(); }
    }
    setReporter(({ message, fatal }) => console.log(fatal, message.match(/by (\\w+)/)[1]));
    globalThis.kept = [Table.open().select(), Table.open()];`);
  expect([status, stdout, stderr]).toEqual([0, 'false select\ntrue open\n', '']);
});
