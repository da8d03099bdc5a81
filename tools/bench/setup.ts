// Installs the peers, TensorFlow and Node 24 outside the workspace, writes the workloads, and builds the worker.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

export interface Installation {
  readonly home: string;
  readonly workloads: string;
  readonly worker: string;
  readonly python: string;
  readonly node24: string;
}

export const inBench = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

export function install(): Installation {
  const home = process.env.BENCH_HOME ?? join(homedir(), '.cache/tensorweave/bench');
  const workloads = join(home, 'bench-models');
  const run = (program: string, args: string[], cwd?: string): void => {
    const env = {
      ...process.env,
      BENCH_MODELS: workloads,
      PYTHONDONTWRITEBYTECODE: '1',
      TF_CPP_MIN_LOG_LEVEL: '3',
    };
    execFileSync(program, args, { cwd, env, stdio: ['ignore', process.stderr, process.stderr] });
  };
  const fromCondaForge = (folder: string, program: string, packages: string[]): string => {
    const path = join(home, folder, 'bin', program);
    if (!existsSync(path))
      run('micromamba', ['create', '-qy', '-p', join(home, folder), '-c', 'conda-forge', ...packages]);
    return path;
  };

  const python = fromCondaForge('tf', 'python', ['python=3.12', 'tensorflow-cpu=2.19.1']);
  const node24 = fromCondaForge('node24', 'node', ['nodejs=24']);
  cpSync(inBench('peers'), join(home, 'peers'), { recursive: true });
  run('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund'], join(home, 'peers'));
  if (!existsSync(join(workloads, 'resnet_18/model.onnx'))) {
    for (const script of ['workloads', 'emit_tf', 'emit_api'])
      run(python, [inBench(`workloads/${script}.py`)]);
    run(fromCondaForge('onnx', 'python', ['python=3.12', 'onnx']), [inBench('workloads/emit_onnx.py')]);
  }

  // A TypeScript loader would be timed with each import. From this folder, `tensorweave` is the built package.
  const outdir = inBench('../../examples/node_modules/.cache/bench');
  buildSync({
    entryPoints: [inBench('worker.ts')],
    outdir,
    outExtension: { '.js': '.mjs' },
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    external: ['tensorweave', '@tensorweave/*'],
  });
  return { home, workloads, worker: join(outdir, 'worker.mjs'), python, node24 };
}
