// Runs every engine on one workload. They take turns, so that a slow spell of the machine hits them all.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import type { Job, JobResult } from './engine.js';
import { type Installation, inBench } from './setup.js';

export const ENGINES = [
  { id: 'tensorweave', name: 'Tensorweave', role: 'ours', hasThreads: true },
  { id: 'tfjs-wasm', name: 'TF.js wasm', role: 'peer', hasThreads: false },
  { id: 'jax-js', name: 'jax-js', role: 'peer', hasThreads: false },
  { id: 'ort-web', name: 'ONNX Runtime Web', role: 'peer', hasThreads: true },
  { id: 'ort-node', name: 'ONNX Runtime native', role: 'native', hasThreads: true },
  { id: 'tf-python', name: 'TensorFlow native', role: 'native', hasThreads: true },
] as const;

export interface Row {
  readonly workload: string;
  readonly threads: number;
  /** By engine: its best round, in milliseconds per call. */
  readonly best: ReadonlyMap<string, number>;
  readonly peakRssMiB: ReadonlyMap<string, number>;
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

export function measure(
  installation: Installation,
  node: string,
  workload: string,
  threads: number,
  passes: number,
): Row {
  const isCold = workload === 'cold_start';
  const dir = join(installation.workloads, isCold ? 'mobilenet_v2' : workload);
  const best = new Map<string, number>();
  const peakRssMiB = new Map<string, number>();
  // A cold start is one sample per process, so it needs more of them.
  for (let pass = 0; pass < (isCold ? 3 * passes : passes); pass++) {
    for (const { id, role, hasThreads } of ENGINES) {
      if (role === 'native' && pass > 0) continue;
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
      best.set(
        id,
        Math.min(
          best.get(id) ?? Number.POSITIVE_INFINITY,
          ...(isCold ? [result.firstResultMs] : (result.roundsMs ?? [])),
        ),
      );
      peakRssMiB.set(id, Math.max(peakRssMiB.get(id) ?? 0, result.peakRssMiB ?? 0));
    }
  }
  return { workload, threads, best, peakRssMiB };
}
