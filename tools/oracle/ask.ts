// Runs oracle.py, or another script beside it, with the Python named by TF_PYTHON.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export function tensorflowPython(): string {
  const python = process.env.TF_PYTHON;
  if (python) return python;
  throw new Error('Set TF_PYTHON to a Python that has TensorFlow 2.19; see tools/oracle/README.md.');
}

export function askTensorFlow<Reply>(request: object, script = 'oracle.py'): Reply {
  const python = tensorflowPython();
  const folder = mkdtempSync(join(tmpdir(), 'oracle-'));
  try {
    // TensorFlow logs to both output streams, so the reply comes in a file.
    const replyFile = join(folder, 'reply.json');
    const { status, stderr, error } = spawnSync(
      python,
      [fileURLToPath(new URL(script, import.meta.url)), replyFile],
      {
        input: JSON.stringify(request),
        // oneDNN replaces some kernels, depending on the processor.
        env: { ...process.env, TF_CPP_MIN_LOG_LEVEL: '2', TF_ENABLE_ONEDNN_OPTS: '0' },
        maxBuffer: 2 ** 28,
      },
    );
    if (status !== 0) throw new Error(`The oracle failed:\n${String(stderr ?? error).slice(-4000)}`);
    return JSON.parse(readFileSync(replyFile, 'utf8'));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
