// A save loses nothing: when it is killed, when others overlap it, and while its files are being read.
import fs from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { tensor, tensorSpec } from '@tensorweave/tensor';
import { mul, traced, Variable } from '@tensorweave/unified-api';
import { afterEach, describe, expect, test, vi } from 'vitest';
import {
  loadCheckpoint,
  loadModel,
  loadNpy,
  loadNpz,
  restoreCheckpoint,
  saveCheckpoint,
  saveModel,
  saveNpy,
  saveNpz,
} from '../src/index.js';
import { Saver } from '../src/save/saver.js';
import { expectAnswers, expectError, filesIn, fixture, scratch } from './support.js';

afterEach(() => void vi.restoreAllMocks());

/**
 * Calls `check` on what a kill would leave before each change that `save` makes to the folder's names, and after the
 * last. Then fails each such change, and each write, as a full disk would.
 */
async function atEveryStep(
  root: string,
  save: () => Promise<void>,
  check: (root: string) => Promise<number>,
): Promise<void> {
  const copyOfRoot = (): string => {
    const copy = scratch();
    fs.cpSync(root, copy, { recursive: true });
    return copy;
  };
  const start = copyOfRoot();
  const states: string[] = [];
  let [steps, failAt, isBusy] = [0, -1, false];
  const step = (): void => {
    if (isBusy) return;
    if (steps++ === failAt) throw Object.assign(new Error('no space left on device'), { code: 'ENOSPC' });
    isBusy = true;
    if (failAt < 0) states.push(copyOfRoot());
    isBusy = false;
  };
  const watch = <Target extends object>(target: Target, method: keyof Target): void => {
    const original = target[method] as (...args: unknown[]) => unknown;
    vi.spyOn(target as Record<string, typeof original>, method as string).mockImplementation((...args) => {
      step();
      return original(...args);
    });
  };
  for (const method of ['renameSync', 'mkdirSync', 'fsyncSync'] as const) watch(fs, method);
  watch(fs.promises, 'open');
  await save();
  const count = steps;
  isBusy = true;
  const versions = [];
  for (const state of [...states, root]) versions.push(await check(state));
  expect(versions.join('')).toMatch(/^1+2+$/);
  for (failAt = 0; failAt < count; failAt++) {
    fs.rmSync(root, { recursive: true });
    fs.cpSync(start, root, { recursive: true });
    [steps, isBusy] = [0, false];
    const failure = await save().catch((error) => error.code);
    isBusy = true;
    // A save does not fail for what it could not tidy.
    const allowed = failure ? ['RESOURCE_EXHAUSTED 1', 'RESOURCE_EXHAUSTED 2'] : ['undefined 2'];
    expect(allowed).toContain(`${failure} ${await check(root)}`);
  }
}

const modelOf = (v: Variable) => ({
  signatures: { f: traced((x) => mul(x, v), { inputSignature: [tensorSpec([])] }) },
});
const entriesUnder = (root: string) => fs.readdirSync(root, { recursive: true, encoding: 'utf8' }).sort();
const hiddenIn = (root: string) => fs.readdirSync(root).filter((name) => name[0] === '.');
const modeOf = (path: string) => fs.statSync(path).mode & 0o777;

describe.each([
  {
    name: 'saveModel',
    save: (path, v) => saveModel(path, modelOf(v)),
    read: async (path) => (await loadModel(path)).signatures.f(1).output_0,
  },
  {
    name: 'saveCheckpoint',
    save: (path, v) => saveCheckpoint(path, { v }),
    read: async (path) => (await loadCheckpoint(path)).read('v'),
  },
  { name: 'saveNpy', save: saveNpy, read: loadNpy },
  { name: 'saveNpz', save: (path, v) => saveNpz(path, { v }), read: async (path) => (await loadNpz(path)).v },
])('$name', ({ save, read }) => {
  const saveIn = (root: string, value: number) => save(join(root, 'it'), new Variable(value));
  const valueIn = async (root: string) => (await read(join(root, 'it'))).item();

  test('leaves the old or the new after a kill or a full disk at any point, and the next save tidies up', async () => {
    const root = scratch();
    await saveIn(root, 1);
    const tidy = entriesUnder(root);
    await atEveryStep(
      root,
      () => saveIn(root, 2),
      async (state) => {
        const value = await valueIn(state);
        await saveIn(state, value);
        expect(entriesUnder(state)).toEqual(tidy);
        return value;
      },
    );
  });

  test('takes the values at the call, and lands in the order of the calls however the path is spelled', async () => {
    const [root, links, v] = [scratch(), scratch(), new Variable(0)];
    const path = join(root, 'it');
    fs.symlinkSync(path, join(links, 'alias'));
    fs.symlinkSync(root, join(links, 'folder'));
    // The first save is the slowest.
    const { open } = fs.promises;
    vi.spyOn(fs.promises, 'open').mockImplementationOnce(async (...args) => {
      await new Promise((resolve) => setTimeout(resolve, 30));
      return open(...args);
    });
    const spellings = [
      path,
      relative('.', path),
      pathToFileURL(path),
      join(links, 'folder/it'),
      join(links, 'alias'),
    ];
    const saves = spellings.map((spelling, i) => {
      v.assign(i + 1);
      return save(spelling, v);
    });
    v.assign(-1);
    await Promise.all(saves);
    expect(await valueIn(root)).toBe(5);
    expect(fs.readdirSync(links)).toEqual(['alias', 'folder']);
  });

  test('keeps permissions, and its temporary files are private', async () => {
    const root = scratch();
    await saveIn(root, 1);
    const paths = entriesUnder(root).map((name) => join(root, name));
    for (const path of paths) fs.chmodSync(path, fs.statSync(path).isDirectory() ? 0o770 : 0o660);
    const before = paths.map(modeOf);
    const seen = new Set<number>();
    const { renameSync } = fs;
    vi.spyOn(fs, 'renameSync').mockImplementation((...args) => {
      for (const name of hiddenIn(root)) if (!name.endsWith('-old')) seen.add(modeOf(join(root, name)));
      renameSync(...args);
    });
    await saveIn(root, 2);
    expect(paths.map(modeOf)).toEqual(before);
    expect([...seen]).toEqual([0o700]);
  });

  test("waits for a live saver's lock, and leaves its draft until it has died", async () => {
    const root = scratch();
    await saveIn(root, 1);
    const other = new Saver(root);
    const held = [`.it.tensorweave-lock/${other.newName()}`, `.other.tensorweave-${other.newName()}`];
    for (const name of held) fs.mkdirSync(join(root, name), { recursive: true });
    const polls = vi.spyOn(globalThis, 'setTimeout');
    const saving = saveIn(root, 2);
    await expect
      .poll(() => polls.mock.calls.filter(([, ms]) => ms === 5).length, { timeout: 30_000 })
      .toBeGreaterThan(1);
    expect(await valueIn(root)).toBe(1);
    expect(hiddenIn(root)).toContain(held[1]);
    other.close();
    await saving;
    expect(await valueIn(root)).toBe(2);
    await saveIn(root, 3);
    expect(hiddenIn(root)).toEqual([]);
  });

  test('starts again if another saver took it for dead', async () => {
    const root = scratch();
    const { open } = fs.promises;
    vi.spyOn(fs.promises, 'open').mockImplementationOnce(async (...args) => {
      const file = await open(...args);
      fs.rmSync(join(root, hiddenIn(root)[0]), { recursive: true });
      return file;
    });
    await saveIn(root, 1);
    expect([await valueIn(root), hiddenIn(root)]).toEqual([1, []]);
  });
});

test('the leftovers of another host go only when they are old, and those of the first release when its process has', async () => {
  const root = scratch();
  const [recent, old, running, dead] = [
    '1-a-9-far',
    '1-b-9-far',
    `${process.ppid}-c`,
    `${process.pid}-d`,
  ].map((saver) => `.it.tensorweave-${saver}`);
  for (const name of [recent, old, running, dead]) fs.writeFileSync(join(root, name), '');
  fs.utimesSync(join(root, old), 0, 0);
  await saveNpy(join(root, 'it'), 1);
  expect(hiddenIn(root)).toEqual([recent, running].sort());
});

test('an array does not replace a folder', async () => {
  await expectError(saveNpy(scratch(), 1), 'FAILED_PRECONDITION', 'it is a folder');
});

describe("a model's folder", () => {
  test('keeps the files that accompany the model, but not its fingerprint or old shards', async () => {
    const path = scratch('vocabulary');
    const kept = [
      'assets.extra/deep/warmup',
      'assets/tokenizer.json',
      'keras_metadata.pb',
      'variables/notes',
    ];
    const stale = ['fingerprint.pb', 'variables/variables.data-00001-of-00002'];
    for (const name of [...kept, ...stale]) {
      fs.mkdirSync(dirname(join(path, name)), { recursive: true });
      fs.writeFileSync(join(path, name), name, { mode: 0o600 });
    }
    fs.symlinkSync('nowhere', join(path, 'assets.extra/link'));
    fs.mkdirSync(join(path, 'debug'), { mode: 0o500 });
    const before = entriesUnder(path);
    await saveModel(path, await loadModel(path));
    expect(entriesUnder(path)).toEqual(before.filter((name) => !stale.includes(name)));
    for (const name of kept)
      expect([fs.readFileSync(join(path, name), 'utf8'), modeOf(join(path, name))]).toEqual([name, 0o600]);
    expect([fs.readlinkSync(join(path, 'assets.extra/link')), modeOf(join(path, 'debug'))]).toEqual([
      'nowhere',
      0o500,
    ]);
    expectAnswers(await loadModel(path), 'vocabulary');
  });

  test('keeps what a linked folder of assets holds, and does not change that folder', async () => {
    const [path, shared] = [scratch('vocabulary'), join(scratch(), 'shared')];
    fs.renameSync(join(path, 'assets'), shared);
    fs.symlinkSync(shared, join(path, 'assets'));
    fs.writeFileSync(join(shared, 'more.txt'), 'more');
    const before = filesIn(shared);
    await saveModel(path, await loadModel(fixture('vocabulary')));
    expect([filesIn(join(path, 'assets')), filesIn(shared)]).toEqual([before, before]);
  });

  test('is never replaced if it is not a model, or is more than one', async () => {
    const [model, other, crowded] = [modelOf(new Variable(1)), scratch('numpy'), scratch('affine')];
    fs.writeFileSync(join(crowded, 'notes.txt'), 'mine');
    const before = [other, crowded].map(filesIn);
    await expectError(saveModel(other, model), 'FAILED_PRECONDITION', 'not a SavedModel');
    await expectError(saveModel(crowded, model), 'FAILED_PRECONDITION', 'more than a model ("notes.txt")');
    await expectError(saveModel(join(other, 'odd.npz'), model), 'FAILED_PRECONDITION', 'it is a file');
    expect([other, crowded].map(filesIn)).toEqual(before);
  });
});

describe('a read that a save overtakes', () => {
  /** Options that swap a folder once the first file is being read. */
  const swapping = (path: string, next: string) => ({
    onProgress(): void {
      if (!fs.existsSync(next)) return;
      fs.rmSync(path, { recursive: true });
      fs.renameSync(next, path);
    },
  });

  test.each([
    ['the old model', 'affine', 'affine'],
    ['the new model, if it had assets still to read', 'vocabulary', 'loop'],
  ])('gives %s', async (_, old, expected) => {
    const path = scratch(old);
    expectAnswers(await loadModel(path, swapping(path, scratch('loop'))), expected);
  });

  test('restores the old checkpoint', async () => {
    const [root, next, v] = [scratch(), scratch(), new Variable(0)];
    await saveCheckpoint(join(root, 'c'), { v: tensor(1) });
    await saveCheckpoint(join(next, 'c'), { v: tensor(2) });
    await restoreCheckpoint(join(root, 'c'), { v }, swapping(root, next));
    expect([v.item(), fs.existsSync(next)]).toEqual([1, false]);
  });

  test('goes on with the checkpoint that it opened, or says that it was replaced once many more are open', async () => {
    const [prefix, other] = ['c', 'other'].map((name) => join(scratch(), name));
    for (const path of [prefix, other]) await saveCheckpoint(path, { v: tensor(1) });
    const [first, unchanged] = [await loadCheckpoint(prefix), await loadCheckpoint(other)];
    await saveCheckpoint(prefix, { a: tensor(0), v: tensor(2) });
    expect((await first.read('v')).item()).toBe(1);
    const later = await Promise.all(Array.from({ length: 16 }, () => loadCheckpoint(prefix)));
    await expectError(first.read('v'), 'ABORTED', 'replaced by a later save');
    expect([(await unchanged.read('v')).item(), (await later[0].read('v')).item()]).toEqual([1, 2]);
  });
});

describe('the `checkpoint` file', () => {
  async function afterSaving(text: string, ...names: string[]) {
    const root = scratch();
    fs.writeFileSync(join(root, 'checkpoint'), text.replaceAll('ROOT', root));
    await Promise.all(names.map((name) => saveCheckpoint(join(root, name), { name: tensor(name) })));
    return { root, lines: fs.readFileSync(join(root, 'checkpoint'), 'utf8').trimEnd().split('\n') };
  }

  test("keeps a manager's list and times, with each checkpoint once", async () => {
    vi.spyOn(Date, 'now').mockReturnValue(4500);
    const text = `model_checkpoint_path: "b"
      all_model_checkpoint_paths: "ROOT/a" all_model_checkpoint_paths: "\\303\\251" all_model_checkpoint_paths: "b"
      all_model_checkpoint_timestamps: 1.5 all_model_checkpoint_timestamps: 2.5 all_model_checkpoint_timestamps: 3.5
      last_preserved_timestamp: 0.5`;
    expect((await afterSaving(text, 'a')).lines).toEqual([
      'model_checkpoint_path: "a"',
      ...['é', 'b', 'a'].map((name) => `all_model_checkpoint_paths: "${name}"`),
      ...[2.5, 3.5, 4.5].map((time) => `all_model_checkpoint_timestamps: ${time}`),
      'last_preserved_timestamp: 0.5',
    ]);
  });

  test('lists overlapping saves in the order of their calls, whatever their names', async () => {
    const { root, lines } = await afterSaving('model_checkpoint_path: "a"\n', 'c', 'é"b');
    expect(lines.slice(1)).toEqual(
      ['a', 'c', 'é\\"b'].map((name) => `all_model_checkpoint_paths: "${name}"`),
    );
    expect((await (await loadCheckpoint(root)).read('name')).item()).toBe('é"b');
  });

  test('is left alone if it is something else', async () => {
    expect((await afterSaving('my notes', 'a')).lines).toEqual(['my notes']);
  });
});
