// The `checkpoint` file, which lists a folder's checkpoints: TensorFlow's CheckpointState message, in text format.
import { decodeUtf8, encodeUtf8 } from '@tensorweave/tensor';
import { fromByteString, toByteString } from '../bytes.js';

export interface CheckpointState {
  readonly latest?: string;
  /** Oldest first. */
  readonly paths: readonly string[];
  /** In seconds: one for each path, or none. */
  readonly timestamps: readonly number[];
  readonly lastPreserved?: number;
}

const FIELD = /#.*|(\w+)\s*:\s*(?:(["'])((?:\\.|(?!\2)[^\\\n])*)\2|([\w.+-]+))/g;
const ESCAPED: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t' };

/** Older versions of TensorFlow write each byte beyond ASCII in octal. */
function unescaped(text: string): string {
  const bytes = toByteString(encodeUtf8(text)).replace(/\\(?:([0-7]{1,3})|(.))/g, (_, octal, letter) =>
    octal ? String.fromCharCode(Number.parseInt(octal, 8)) : (ESCAPED[letter] ?? letter),
  );
  return decodeUtf8(fromByteString(bytes));
}

const quoted = (text: string): string => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;

/** Undefined if the text is something else. */
export function parseState(text: string): CheckpointState | undefined {
  if (text.replace(FIELD, '').trim() !== '') return undefined;
  const state: { latest?: string; paths: string[]; timestamps: number[]; lastPreserved?: number } = {
    paths: [],
    timestamps: [],
  };
  for (const [, field, , string = '', number] of text.matchAll(FIELD)) {
    if (field === 'model_checkpoint_path') state.latest = unescaped(string);
    else if (field === 'all_model_checkpoint_paths') state.paths.push(unescaped(string));
    else if (field === 'all_model_checkpoint_timestamps') state.timestamps.push(Number(number));
    else if (field === 'last_preserved_timestamp') state.lastPreserved = Number(number);
    else if (field) return undefined;
  }
  return state.latest !== undefined || text.trim() === '' ? state : undefined;
}

export function formatState({ latest = '', paths, timestamps, lastPreserved }: CheckpointState): string {
  return [
    `model_checkpoint_path: ${quoted(latest)}\n`,
    ...paths.map((path) => `all_model_checkpoint_paths: ${quoted(path)}\n`),
    ...timestamps.map((time) => `all_model_checkpoint_timestamps: ${time}\n`),
    lastPreserved === undefined ? '' : `last_preserved_timestamp: ${lastPreserved}\n`,
  ].join('');
}

/** Puts `latest` at the end of the list, in place of any entry that `isSame` takes for it. */
export function withLatest(
  state: CheckpointState,
  latest: string,
  isSame: (path: string) => boolean,
): CheckpointState {
  const listed = state.paths.length === 0 && state.latest ? [state.latest] : state.paths;
  const isKept = (_: unknown, i: number): boolean => i < listed.length && !isSame(listed[i]);
  const { timestamps } = state;
  return {
    ...state,
    latest,
    paths: [...listed.filter(isKept), latest],
    timestamps: timestamps.length > 0 ? [...timestamps.filter(isKept), Date.now() / 1000] : [],
  };
}
