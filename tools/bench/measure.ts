// Runs every engine on each workload. They take turns, so that a slow spell of the machine hits them all.
import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import type { Contestant } from './contests.js';
import type { Job, JobResult } from './engine.js';
import { type Installation, inBench } from './setup.js';

interface Case {
  readonly workload: string;
  readonly threads: number;
}

export interface Row extends Case {
  /** By engine: its best round, in milliseconds per call. */
  readonly best: Map<string, number>;
  readonly peakRssMiB: Map<string, number>;
}

export interface Run {
  /** Its version. */
  readonly node: string;
  readonly engines: readonly Contestant[];
  readonly rows: readonly Row[];
}

function runJob(installation: Installation, node: string, job: Job): JobResult {
  const [program, script] =
    job.engine === 'tf-python'
      ? [installation.python, inBench('engines/tf_python.py')]
      : [node, installation.worker];
  const env = {
    ...process.env,
    BENCH_HOME: installation.home,
    TF_CPP_MIN_LOG_LEVEL: '3',
    OMP_NUM_THREADS: String(job.threads),
  };
  const { stdout, stderr } = spawnSync(program, [script, JSON.stringify(job)], {
    encoding: 'utf8',
    env,
    timeout: 180_000,
  });
  const result: JobResult = JSON.parse(
    /^RESULT (.*)$/m.exec(stdout)?.[1] ?? JSON.stringify({ failed: stderr || 'no result' }),
  );
  if (result.failed) throw new Error(`${job.engine} failed in ${job.dir}: ${result.failed}`);
  return result;
}

/** Gives each engine one turn at a row, and keeps its best time and its highest peak so far. */
function takeTurns(installation: Installation, node: string, engines: readonly Contestant[], row: Row): void {
  const { workload, threads, best, peakRssMiB } = row;
  const isCold = workload === 'cold_start';
  const dir = join(installation.workloads, isCold ? 'mobilenet_v2' : workload);
  for (const { id, hasThreads } of engines) {
    const job = {
      engine: id,
      threads: hasThreads ? threads : 1,
      dir,
      warmupMs: 500,
      rounds: isCold ? 0 : 5,
      roundMs: 100,
    };
    const result = runJob(installation, node, job);
    if (result.firstResultMs === undefined) continue;
    const times = isCold ? [result.firstResultMs] : (result.roundsMs ?? []);
    best.set(id, Math.min(best.get(id) ?? Number.POSITIVE_INFINITY, ...times));
    peakRssMiB.set(id, Math.max(peakRssMiB.get(id) ?? 0, result.peakRssMiB ?? 0));
  }
}

/** Each pass goes through all the cases, so that no slow spell of the machine covers every sample of one. */
export function measure(
  installation: Installation,
  node: string,
  engines: readonly Contestant[],
  cases: readonly Case[],
  passes: number,
): Run {
  const rows = cases.map((one): Row => ({ ...one, best: new Map(), peakRssMiB: new Map() }));
  for (let pass = 1; pass <= passes; pass++) {
    for (const row of rows) {
      console.error(`pass ${pass} of ${passes}: ${row.workload}, threads: ${row.threads}`);
      // A cold start is one sample per process, so it needs more of them.
      const turns = row.workload === 'cold_start' ? 3 : 1;
      for (let turn = 1; turn <= turns; turn++) takeTurns(installation, node, engines, row);
    }
  }
  const version = execFileSync(node, ['-p', 'process.versions.node'], { encoding: 'utf8' }).trim();
  return { node: version, engines, rows };
}
