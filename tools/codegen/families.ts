// The op families. An op belongs to the family that has its shape function, or else to `other`.
import { standardOps } from '@tensorweave/op-defs';
import * as shapeTables from '../../packages/shape-registry/src/families.js';

export interface Family {
  /** As in a subpath: `array-layout`. */
  readonly name: string;
  /** As in an export: `arrayLayout`, of `arrayLayoutOps`, `arrayLayoutShapes` and `arrayLayoutKernels`. */
  readonly prefix: string;
  readonly ops: readonly string[];
  /** Whether a pattern of their names decides its ops, few of which have kernels. */
  readonly isByName: boolean;
}

const prefixOf = (exported: string): string => exported.replace(/Shapes$/, '');

/** The families that have every op whose name fits, unless another family lists it. See `byName` in shape-registry. */
const PATTERNS: Readonly<Record<string, RegExp>> = {
  dataset:
    /Dataset|Iterator|SeedGenerator|MemoryCache|^(Dummy|GetOptions|ThreadPool|StatsAggregatorHandle)|(Get|ompress)Element/,
  queues: /Queue|(?<!Dataset)Reader|[sS]tage|Map(Clear|Peek|(Incomplete)?Size)(?<!TensorMapSize)|RecordInput/,
  summaries: /^(?!Debug|Boosted).*Summary|^ImportEvent/,
  quantized: /^(Uniform)?(Req|Deq|Q)uantiz(?!edConvolution)/,
  distributions:
    /Sampler$|^Stateful|Random(Gamma|Poisson|Binomial|Crop)|Parameterized|NonDeterministic|Distorted|AccidentalHits/,
};

const listed = new Set(
  Object.entries(shapeTables).flatMap(([name, table]) =>
    prefixOf(name) in PATTERNS ? [] : Object.keys(table),
  ),
);

/** Test runners and Node order a module's exports differently. */
const tables = Object.entries(shapeTables).sort(([a], [b]) => (a < b ? -1 : 1));

export const FAMILIES: readonly Family[] = tables.map(([exported, table]) => {
  const prefix = prefixOf(exported);
  const name = prefix.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  const isByName = prefix in PATTERNS;
  const ops = isByName
    ? standardOps.list().filter((op) => PATTERNS[prefix].test(op) && !listed.has(op))
    : Object.keys(table);
  return { name, prefix, ops: ops.sort(), isByName };
});

export const familyOf = (op: string): string => FAMILIES.find(({ ops }) => ops.includes(op))?.name ?? 'other';
