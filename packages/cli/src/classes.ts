// The best classes of a classifier's output, under the names in a labels file.
import { readFile } from 'node:fs/promises';
import type { SignatureSpec, ValueSpec } from '@tensorweave/model-io';
import { decodeText, dtypeKind, invalidArgument, type Tensor } from '@tensorweave/tensor';
import { accessing } from './errors.js';
import { formatType, heading, plural, table } from './format.js';
import { isObject, parseJson } from './inputs/json.js';
import type { Outputs } from './outputs.js';
import { type Line, styled } from './terminal.js';

export interface RankedClass {
  readonly index: number;
  readonly label: string | undefined;
  readonly score: number;
}

/** By output, a ranking for each row of scores. */
export type Rankings = ReadonlyMap<string, RankedClass[][]>;

/** A list; Teachable Machine's `metadata.json`; or names by index, of which Keras's ImageNet file has two each. */
function labelsInJson(json: unknown, path: string): string[] {
  const listed = isObject(json) ? (json.labels ?? json.id2label ?? json) : json;
  const entries: unknown[] = isObject(listed)
    ? Object.keys(listed).map((_, i) => listed[i])
    : [listed].flat();
  const labels = entries.map((entry) => (Array.isArray(entry) ? entry.at(-1) : entry));
  if (labels.every((label) => typeof label === 'string')) return labels;
  throw invalidArgument(`${path} must hold a list of labels, or an object of them by index, from 0`);
}

/** A file of JSON, or of one label to a line. An empty line holds the place of a class, unless it is at the end. */
export async function readLabels(path: string): Promise<string[]> {
  const bytes = await accessing(`read ${path}`, () => readFile(path));
  if (/\.json$/i.test(path)) return labelsInJson(parseJson(bytes, path), path);
  const text = decodeText(bytes, path).trimEnd();
  if (text === '') throw invalidArgument(`${path} is empty`);
  return text.split(/\r\n?|\n/).map((line) => line.trim());
}

const holdsScores = ({ dtype, rank, size }: Tensor): boolean =>
  rank > 0 && size > 0 && ['float', 'int', 'uint'].includes(dtypeKind(dtype));

function rank(
  scores: Tensor,
  quantization: ValueSpec['quantization'],
  count: number,
  labels: readonly string[] | undefined,
): RankedClass[][] {
  const { scale = 1, zeroPoint = 0 } = quantization ?? {};
  const classes = scores.dims[scores.rank - 1];
  const values = scores.values as ArrayLike<number | bigint>;
  return Array.from({ length: scores.size / classes }, (_, row) =>
    Array.from({ length: classes }, (_, index) => ({
      index,
      label: labels?.[index],
      score: scale * (Number(values[row * classes + index]) - zeroPoint),
    }))
      .sort((a, b) => Number(Number.isNaN(a.score)) - Number(Number.isNaN(b.score)) || b.score - a.score)
      .slice(0, count),
  );
}

/** Ranks the outputs whose last axis has a score for each label; with no labels, all that hold numbers. */
export function topClasses(
  outputs: Outputs,
  spec: SignatureSpec,
  count: number,
  labels: readonly string[] | undefined,
): Rankings {
  const classesOf = ({ dims }: Tensor): number => dims[dims.length - 1];
  const scores = [...outputs].filter(([, value]) => holdsScores(value));
  const matching = scores.filter(([, value]) => !labels || classesOf(value) === labels.length);
  if (matching.length > 0)
    return new Map(
      matching.map(([name, value]) => [name, rank(value, spec.outputs[name]?.quantization, count, labels)]),
    );

  const found = [...outputs]
    .map(([name, { dtype, dims }]) => `${name} (${formatType(dtype, dims)})`)
    .join(', ');
  if (!labels) throw invalidArgument(`no output holds scores: ${found}`);
  const isOneShort = scores.some(([, value]) => classesOf(value) === labels.length + 1);
  const hint = isOneShort ? '. If class 0 is the background, start the labels with one for it' : '';
  throw invalidArgument(
    `no output has a score for each of the ${plural(labels.length, 'label')}: ${found}${hint}`,
  );
}

export function describeRankings(rankings: Rankings): Line[] {
  return [...rankings].flatMap(([name, rows]) =>
    rows.flatMap((classes, row) => [
      [heading(name), styled('dim', rows.length > 1 ? `  row ${row}` : '')],
      ...table(
        classes.map(({ index, label = '', score }) => [
          score.toPrecision(4),
          styled('dim', String(index)),
          label,
        ]),
        [0, 1],
      ),
    ]),
  );
}
