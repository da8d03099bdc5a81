// The script that a pool's workers run, unless it is given another.
import { serveWorkerPool } from './worker/serve.js';

serveWorkerPool();
