// npm run bench [-- --contest portable,native,webgpu --only WORKLOAD,... --passes N --write]
// Times Tensorweave beside its peers, on this Node and on Node 24. --write puts the figures in the docs.
import { readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { nativeInstructionSets } from '@tensorweave/native';
import { CONTESTS } from './contests.js';
import { measure } from './measure.js';
import { chart, table } from './report.js';
import { inBench, install } from './setup.js';

const { values: options } = parseArgs({
  options: {
    contest: { type: 'string', default: 'portable,native' },
    only: { type: 'string' },
    passes: { type: 'string', default: '3' },
    write: { type: 'boolean' },
  },
});

function choose(kind: string, list: string, choices: readonly string[]): string[] {
  const unknown = list.split(',').find((name) => !choices.includes(name));
  if (unknown !== undefined)
    throw new Error(`There is no ${kind} "${unknown}". Choose from ${choices.join(', ')}.`);
  return list.split(',');
}

function publish(contest: string, figures: string): void {
  const page = inBench('../../docs/performance.md');
  const place = new RegExp(`(?<=<!-- ${contest} figures -->).*?(?=<!-- end of figures -->)`, 's');
  writeFileSync(page, readFileSync(page, 'utf8').replace(place, `\n\n${figures}\n\n`));
}

const names = choose('contest', options.contest, Object.keys(CONTESTS));
const known = [...new Set(names.flatMap((name) => Object.keys(CONTESTS[name].workloads)))];
const chosen = options.only ? choose('workload', options.only, known) : known;
if (options.write && options.only) throw new Error('--write needs every workload, so leave out --only.');

const installation = install();
for (const name of names) {
  const { engines, workloads } = CONTESTS[name];
  const cases = chosen.flatMap((workload) =>
    (workloads[workload] ?? []).map((threads) => ({ workload, threads })),
  );
  if (cases.length === 0) continue;
  const runs = [process.execPath, installation.node24].map((node) =>
    measure(installation, node, engines, cases, Number(options.passes)),
  );
  const vectors = name === 'native' ? `, with \`${nativeInstructionSets()[0]}\`` : '';
  const machine = `Measured on ${availableParallelism()} cores of an ${cpus()[0].model.trim()}${vectors}.`;
  const figures = [...runs.map(table), machine].join('\n\n');
  console.log(`${figures}\n`);
  if (options.write) publish(name, figures);
  if (options.write && name === 'portable')
    writeFileSync(inBench('../../docs/images/performance.svg'), chart(runs));
}
