// A worker script of one's own, with an op by which a test sees inside the worker and controls it.
import { threadId } from 'node:worker_threads';
import { standardKernels } from '@tensorweave/kernels';
import { tensor } from '@tensorweave/tensor';
import { serveWorkerPool } from '@tensorweave/workers';
import { ORDERS } from './orders.js';

// `Rint` takes its input for an order, and gives the id of its thread.

const kernels = standardKernels.extend().register(
  'Rint',
  ([order]) => {
    if (order.item() === ORDERS.die) process.exit(3);
    while (order.item() === ORDERS.hang);
    if (order.item() !== ORDERS.measure) return tensor(threadId);
    globalThis.gc?.();
    globalThis.gc?.();
    return tensor(process.memoryUsage().arrayBuffers);
  },
  { replace: true },
);

serveWorkerPool({ kernels });
