// Offers the test each part of tour.js, to run in this page or in a worker.
import { tour } from './tour.js';

globalThis.inPage = (part, argument) => tour[part](argument);

globalThis.inWorker = (part, argument) =>
  new Promise((resolve, reject) => {
    const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
    worker.onerror = ({ message }) => reject(new Error(message));
    worker.onmessage = ({ data }) => (data.error ? reject(new Error(data.error)) : resolve(data.result));
    worker.postMessage({ part, argument });
  });
