// What every subcommand does alike, and the file that `view` writes. tools/browser tests the page itself.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { version } from '../package.json';
import {
  DIGITS,
  echo,
  file,
  frozen,
  jsonFrom,
  namedModel,
  node,
  placeholder,
  scratch,
  tensorweave,
  tensorweaveIn,
} from './command.js';

const COMMANDS = ['show', 'shapes', 'check', 'run', 'view', 'bench'];
const ESCAPE = '\x1b';

test.each([[[]], ...COMMANDS.map((name) => [[name]])])('%j --help has examples', async (args) => {
  expect(await tensorweave(...args, '--help')).toEqual({
    status: 0,
    stdout: expect.stringContaining(`Examples:\n  tensorweave ${args[0] ?? ''}`),
    stderr: '',
  });
});

test('--version prints the version', async () => {
  expect(await tensorweave('--version')).toEqual({ status: 0, stdout: `${version}\n`, stderr: '' });
});

test.each([
  [[], 'Usage:'],
  [['shwo'], 'Did you mean show?'],
  [['show'], 'the model is missing'],
  [['show', 'a', 'b'], 'too many arguments'],
  [['show', 'a', '--dir', 'b'], 'not both'],
  [['show', 'a', '--jsno'], 'Did you mean --json?'],
  [['run', 'a', '--input'], 'argument missing'],
  [['run', 'a', '--input', 'x='], 'NAME=FILE'],
  [['run', 'a', '-i', 'x=-', '-i', 'y=-'], 'only one input'],
  [['run', 'a', '-o', 'y.csv'], '.npy, .npz, .json'],
  [['bench', 'a', '--runs', '0'], 'at least 1'],
  [['bench', 'a', '--backend', 'gpu'], 'wasm, reference'],
])('the wrong call %j exits with 2', async (args, message) => {
  expect(await tensorweave(...args)).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

test.each(COMMANDS)(
  '%s fails with 1 and one plain line for a model that is absent or is none',
  async (name) => {
    for (const path of [scratch('absent'), file('notes.pb', 'Dear diary')])
      expect(await tensorweave(name, path)).toEqual({
        status: 1,
        stdout: '',
        stderr: expect.stringMatching(/^error: .*(absent|notes\.pb).*\n$/),
      });
  },
);

test('only a terminal gets colour and progress, and not under NO_COLOR', async () => {
  const escapes = async (surroundings: object): Promise<boolean[]> => {
    const { stdout, stderr } = await tensorweaveIn(surroundings, 'check', DIGITS);
    return [stdout.includes(ESCAPE), stderr.includes(ESCAPE)];
  };
  expect(await escapes({ isTTY: true })).toEqual([true, true]);
  expect(await escapes({ isTTY: false })).toEqual([false, false]);
  expect(await escapes({ isTTY: true, env: { NO_COLOR: '1', FORCE_COLOR: '1' } })).toEqual([false, false]);
  expect(await escapes({ env: { FORCE_COLOR: '1' } })).toEqual([true, false]);
});

test('names from the model stay text in the terminal', async () => {
  const name = `a${ESCAPE}[2J\r\u009b\u202e\nb`;
  const model = namedModel(name);
  const calls = [
    ['show', model],
    ['show', model, '--json'],
    ['show', '--dir', model, '--all'],
    ['check', model],
    ['run', model, '-i', '1'],
    ['run', model],
    ['bench', model, '-n', '1', '--warmup', '0'],
  ];
  for (const args of calls) {
    const { stdout, stderr } = await tensorweave(...args);
    expect(stdout + stderr).toContain('a\\u001b[2J');
    expect((stdout + stderr).replaceAll('\n', '')).toMatch(/^[ -~]*$/);
  }
  expect(Object.keys(await jsonFrom('run', model, '-i', '1'))).toEqual([name]);
  expect((await tensorweave('run', echo('DT_STRING'), '-i', '"\u009b"')).stdout).toContain('"\\u009b"');
});

test('view writes one page that refers to no other file, and whose data no name can end', async () => {
  const path = scratch('graph.html');
  const outcome = await tensorweave('view', namedModel('</script><img src=x>'), '-o', path);
  expect(outcome).toEqual({ status: 0, stdout: '', stderr: `Wrote ${path}\n` });
  const page = readFileSync(path, 'utf8');
  expect(page).toContain("default-src 'none'");
  expect(page.match(/<(link|img|script)\b[^>]*>/g)).toEqual([
    '<link rel="icon" href="data:,">',
    '<script type="application/json" id="data">',
    '<script>',
  ]);
});

test('view writes to stdout, or reports its file as JSON', async () => {
  const { stdout } = await tensorweave('view', DIGITS, '-o', '-');
  const path = scratch('graph.html');
  expect(await jsonFrom('view', DIGITS, '-o', path)).toEqual({
    file: path,
    bytes: Buffer.byteLength(stdout),
  });
});

test.each(['stdout', 'stderr'])(
  'what a model prints to %s goes to stderr, inert, and leaves --json whole',
  async (stream) => {
    const text = 'tensor { dtype: DT_STRING tensor_shape {} string_val: "\\033[31mred" }';
    const model = frozen([
      placeholder('x', []),
      node('text', 'Const', [], { dtype: 'type: DT_STRING', value: text }),
      node('new', 'PrintV2', ['text'], { output_stream: `s: "${stream}"` }),
      node('y', 'Print', ['x', 'text', '^new'], { T: 'type: DT_FLOAT', U: 'list { type: DT_STRING }' }),
    ]);
    const { stdout, stderr } = await tensorweave('run', model, '-i', '3', '--json');
    expect([JSON.parse(stdout), stderr]).toEqual([{ y: 3 }, '\\u001b[31mred\n[\\u001b[31mred]\n']);
  },
);

test("no message shows a URL's password or token", async () => {
  const url = 'ftp://someone:PASSWORD@127.0.0.1/x.json?token=TOKEN';
  for (const args of [
    ['show', url],
    [url],
    ['run', DIGITS, '-i', url],
    ['run', DIGITS, '-i', `image=${url}`],
  ]) {
    const { stderr } = await tensorweaveIn({ env: { TENSORWEAVE_DEBUG: '1' } }, ...args);
    expect(stderr).toContain('ftp://127.0.0.1/x.json');
    expect(stderr).not.toMatch(/PASSWORD|TOKEN/);
  }
});
