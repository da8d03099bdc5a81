// Runs models, graphs and functions on other threads.
export { WorkerPool, type WorkerPoolOptions } from './pool.js';
export { type ServeOptions, serveWorkerPool } from './worker/serve.js';
