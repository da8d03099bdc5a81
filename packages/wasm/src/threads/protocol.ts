// How the calling thread and the workers share out a job, through a few shared integers.
//
// A job is one kernel launch, cut into chunks of tasks. The claim holds a ticket that numbers the job and the
// range of chunks that nobody has taken. The caller takes from the front and workers from the back, each with
// one compare-and-swap, so a thread tends to stay with the part of an image that is in its cache.

/** Indices into the shared Int32Array. Those that threads spin on have cache lines of their own. */
export const SLOTS = {
  /** `ticket << 16 | front << 8 | back` */
  claim: 0,
  /** How many chunks the workers have finished. */
  done: 16,
  // The job, written before its ticket.
  kernel: 32,
  argumentsAddress: 33,
  tasks: 34,
  chunks: 35,
  /** How many of the workers may take part. */
  helpers: 48,
  /** How many kernels have been sent to the workers. */
  posted: 49,
  /** Set while a region runs, when the next job is only microseconds away. */
  busy: 50,
  /** Set by either side to end the pool. */
  stopped: 51,
  /** Set by a worker whose kernel trapped. */
  failed: 52,
} as const;

export const SLOT_COUNT = 64;
export const MAX_CHUNKS = 255;

/**
 * How often a thread looks again before it goes to sleep. Its patience halves when that was in vain, and doubles
 * when not: on a busy machine two threads may share a processor, and then the one that spins holds up the other.
 */
export const SPINS = { fewest: 100, most: 10_000 };
/** Workers that get no job for this long exit, which frees the memories that they hold. */
const IDLE_MILLISECONDS = 10_000;

/**
 * The whole program of a worker. It is text, and not a function, because bundlers and minifiers rewrite functions.
 * Its first message is `{ control, index }`, and each later one is the `{ module, memory }` of the next kernel.
 * In place of `module` there may be `linker`, the URL of a module whose default export makes a kernel of the message.
 */
export const WORKER_SOURCE = `
const slots = ${JSON.stringify(SLOTS)};
const port = globalThis.process?.getBuiltinModule?.('node:worker_threads').parentPort ?? globalThis;
const kernels = [];
let control, index;
let patience = ${SPINS.most};
const read = (slot) => Atomics.load(control, slot);

function help(claim) {
  const kernel = kernels[read(slots.kernel)];
  const address = read(slots.argumentsAddress), tasks = read(slots.tasks), chunks = read(slots.chunks);
  if (!kernel || Atomics.compareExchange(control, slots.claim, claim, claim - 1) !== claim) return;
  const end = claim & 255;
  try {
    kernel(address, Math.floor(((end - 1) * tasks) / chunks), Math.floor((end * tasks) / chunks));
  } catch {
    Atomics.store(control, slots.failed, 1);
  }
  Atomics.add(control, slots.done, 1);
  Atomics.notify(control, slots.done);
}

function serveUntilMail() {
  for (let spins = 0; ; ) {
    const claim = read(slots.claim);
    if (read(slots.stopped)) return port.close();
    if (read(slots.posted) > kernels.length) return;
    const isWanted = index < read(slots.helpers);
    if (isWanted && ((claim >> 8) & 255) < (claim & 255)) {
      if (spins > 0) patience = Math.min(patience * 2, ${SPINS.most});
      help(claim);
      spins = 0;
    } else if (!isWanted || !read(slots.busy) || ++spins > patience) {
      if (spins > patience) patience = Math.max(patience >> 1, ${SPINS.fewest});
      const woken = Atomics.wait(control, slots.claim, claim, ${IDLE_MILLISECONDS}) !== 'timed-out';
      if (!woken) Atomics.store(control, slots.stopped, 1);
      spins = 0;
    }
  }
}

async function receive(data) {
  if (data.control) ({ control, index } = data);
  else if (data.linker) kernels.push((await import(data.linker)).default(data));
  else kernels.push(new WebAssembly.Instance(data.module, { env: { memory: data.memory } }).exports.run);
  serveUntilMail();
}

let mail = Promise.resolve();
port.addEventListener('message', ({ data }) => {
  mail = mail.then(() => receive(data));
});
port.start?.();
`;
