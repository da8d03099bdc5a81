// `npm run cluster -- [N] [COMMAND...]`: starts N TensorFlow servers, until interrupted or while a command runs.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { LocalCluster } from './cluster.js';

const PARENT_CHECK_MS = 500;
const [count = '2', command, ...args] = process.argv.slice(2);

// The servers end with this process, which must not outlive whoever started it.
const parent = process.ppid;
setInterval(() => process.ppid !== parent && process.exit(1), PARENT_CHECK_MS).unref();

const cluster = await LocalCluster.start(Number(count));
try {
  if (command) {
    const env = { ...process.env, TF_TARGET: cluster.targets[0] };
    const [code] = await once(spawn(command, args, { env, stdio: 'inherit' }), 'exit');
    process.exitCode = code ?? 1;
  } else {
    for (const [task, target] of cluster.targets.entries()) console.log(`/job:worker/task:${task} ${target}`);
    await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  }
} finally {
  await cluster.stop();
}
