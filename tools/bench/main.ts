// npm run bench [-- --only WORKLOAD,... --passes N --write]
// Times Tensorweave beside its peers, on this Node and on Node 24. --write puts the figures in the docs.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { measure } from './measure.js';
import { chart, type Run, table } from './report.js';
import { inBench, install } from './setup.js';

/** Each workload, and the thread counts that it is run with. */
const WORKLOADS: Readonly<Record<string, readonly number[]>> = {
  matmul_512: [1, 2],
  matmul_1024: [1, 2],
  mobilenet_v2: [1, 2],
  transformer: [1, 2],
  elementwise: [1],
  mlp_tiny: [1],
  eager_add: [1],
  eager_add_chain: [1],
  traced_call: [1],
  adam_step: [1],
  cold_start: [1],
};

const { values: options } = parseArgs({
  options: { only: { type: 'string' }, passes: { type: 'string', default: '3' }, write: { type: 'boolean' } },
});
const chosen = options.only?.split(',') ?? Object.keys(WORKLOADS);
const unknown = chosen.find((name) => !Object.hasOwn(WORKLOADS, name));
if (unknown)
  throw new Error(`There is no workload "${unknown}". Choose from ${Object.keys(WORKLOADS).join(', ')}.`);
if (options.write && options.only) throw new Error('--write needs every workload, so leave out --only.');

const cases = chosen.flatMap((workload) => WORKLOADS[workload].map((threads) => ({ workload, threads })));
const installation = install();
const runs = [process.execPath, installation.node24].map(
  (node): Run => ({
    node: execFileSync(node, ['-p', 'process.versions.node'], { encoding: 'utf8' }).trim(),
    rows: measure(installation, node, cases, Number(options.passes)),
  }),
);

const figures = [
  ...runs.map(table),
  `Measured on ${availableParallelism()} cores of an ${cpus()[0].model.trim()}.`,
].join('\n\n');
console.log(figures);
if (options.write) {
  const page = inBench('../../docs/performance.md');
  writeFileSync(
    page,
    readFileSync(page, 'utf8').replace(
      /(?<=<!-- figures -->).*(?=<!-- end of figures -->)/s,
      `\n\n${figures}\n\n`,
    ),
  );
  writeFileSync(inBench('../../docs/images/performance.svg'), chart(runs));
}
