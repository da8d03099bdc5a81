// A page whose models run in a pool of workers. Each part gives plain data.
import * as tw from 'tensorweave';

const codeOf = (call) =>
  call.then(
    () => 'no error',
    ({ code }) => code,
  );
const fetchBlob = async (path) => (await fetch(path)).blob();

async function digits(pool, pixels) {
  let loaded = 0;
  const onProgress = (progress) => ({ loaded } = progress);
  const model = await pool.loadModel('digits/', { onProgress });
  const classify = async (image) =>
    tw.argMax((await model.signatures.serving_default([image])).output_0, 1).item();
  const fromBlob = await pool.loadModel(await fetchBlob('fixtures/frozen/graph.pb'));
  return {
    predictions: (await Promise.all(pixels.map(classify))).join(''),
    hasProgress: loaded > 0,
    fromBlob: (await fromBlob.signatures.serving_default({ x: [[1, 2, 3]] })).y.dims,
    refused: await codeOf(model.signatures.serving_default([1])),
  };
}

/** Gives up on a call that would never end, and then counts on from where a model with state was. */
async function giveUp(pool, how) {
  const { count } = (await pool.loadModel('fixtures/affine')).signatures;
  const { serving_default: loop } = (await pool.loadModel('fixtures/loop')).signatures;
  const [x, first] = [[[1, 2, 3]], (await count(1n)).calls.item()];
  const options = how === 'signal' ? { signal: AbortSignal.timeout(500) } : { timeoutMs: 500 };
  const ended = await codeOf(loop({ x, steps: 2 ** 31 - 1 }, options));
  const counted = await count(1n).then(
    ({ calls }) => Number(calls.item() - first),
    ({ code }) => code,
  );
  return { ended, counted, later: (await loop({ x, steps: 1 })).y.dims };
}

globalThis.inPool = async (part, size, argument) => {
  const pool = await tw.WorkerPool.open({ size });
  return { digits, giveUp }[part](pool, argument).finally(() => pool.close());
};
