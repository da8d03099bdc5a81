// Replaces a checkpoint's files so that, whenever the process dies, a load finds the old one or the new one.
import { TensorweaveError } from '@tensorweave/tensor';
import type { Bundle } from '../checkpoint/bundle-writer.js';
import { hasStagedIndex } from '../checkpoint/snapshot.js';
import { formatState, parseState, withLatest } from '../checkpoint/state-file.js';
import { INDEX_SUFFIX, STAGED_SUFFIX, STATE_FILE, shardPath } from '../checkpoint/store.js';
import { fileSystem, followLinks, statOf } from '../sources/node.js';
import { copyAccess, syncFolder, writeDurably } from './durable.js';
import { inTurn, transact } from './transaction.js';

/** As TensorFlow does, so that the folder stands for this checkpoint. Any other file of that name is left alone. */
function noteLatest(prefix: string): Promise<void> {
  const { fs, paths } = fileSystem();
  const folder = paths.dirname(prefix);
  const path = followLinks(paths.join(folder, STATE_FILE));
  return transact(path, {
    commit(draft) {
      const replaced = statOf(path);
      if (replaced && !replaced.isFile()) return;
      const state = parseState(replaced ? fs.readFileSync(path, 'utf8') : '');
      if (!state) return;
      const isSame = (listed: string): boolean => paths.resolve(folder, listed) === prefix;
      const file = paths.join(draft, STATE_FILE);
      const text = formatState(withLatest(state, paths.basename(prefix), isSame));
      fs.writeFileSync(file, text, { flush: true, mode: (replaced?.mode ?? 0o666) & 0o666 });
      copyAccess(replaced, file);
      fs.renameSync(file, path);
    },
  });
}

/**
 * A checkpoint is two files, which no rename replaces together. Both are staged, and moving the data in is the
 * moment of change: from then on a reader takes the staged index, until that has been moved too.
 */
export function replaceBundle(location: string | URL, bundle: Bundle): Promise<void> {
  return inTurn(location, async (prefix) => {
    const { fs, paths } = fileSystem();
    if (statOf(prefix)?.isDirectory() || /[/\\]$/.test(String(location))) {
      throw new TensorweaveError(
        'FAILED_PRECONDITION',
        'it is a folder; a checkpoint needs a prefix for its files, such as "folder/step-1"',
      );
    }
    const [data, index] = [shardPath(prefix, 0, 1), prefix + INDEX_SUFFIX];
    const inDraft = (draft: string, target: string): string => paths.join(draft, paths.basename(target));
    await transact(prefix, {
      async write(draft) {
        await writeDurably(inDraft(draft, data), bundle.data, statOf(data) ?? statOf(index));
        await writeDurably(inDraft(draft, index), [bundle.index], statOf(index));
      },
      commit(draft) {
        if (hasStagedIndex(prefix)) fs.renameSync(index + STAGED_SUFFIX, index);
        for (const target of [data, index]) fs.renameSync(inDraft(draft, target), target + STAGED_SUFFIX);
        syncFolder(paths.dirname(prefix));
        for (const target of [data, index]) fs.renameSync(target + STAGED_SUFFIX, target);
      },
    });
    await noteLatest(prefix);
  });
}
