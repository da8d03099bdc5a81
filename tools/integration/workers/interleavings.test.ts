// However the workers' messages interleave, calls made without waiting give what they would give here, one by one.
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import * as tw from 'tensorweave';
import { expect, test } from 'vitest';
import { fixture, X } from '../../../packages/model-io/test/support.js';
import { usePools } from './pools.js';

const open = usePools();

/** Holds each message back for the next of `lags.ms`, and keeps their order, as a slow worker would. */
const lagging = (lags) => (worker) => {
  const post = worker.postMessage.bind(worker);
  let sent = Promise.resolve();
  worker.postMessage = (...message) => {
    const ms = lags.ms[lags.next++ % lags.ms.length];
    sent = sent.then(() => ms && sleep(ms)).then(() => post(...message));
  };
  return worker;
};

const here = {
  session: (graph) => new tw.Session(graph),
  function: tw.traced,
  loadModel: tw.loadModel,
  pull: () => {},
};

const draw = () =>
  tw.executeOp('RandomUniform', [tw.tensor([], { dtype: 'int32' })], { dtype: 'float32', seed: 1 })[0];

/** Each makes some state in a place, and gives the steps that use it. A step gives a scalar, or nothing. */
const SUBJECTS = {
  'a session whose graph is edited'(place) {
    const graph = new tw.Graph();
    const build = (make) => tw.withGraph(graph, make);
    const v = build(() => new tw.Variable(1));
    const [read, write, init] = build(() => [v.read(), v.assignAdd(1), tw.variablesInitializer()]);
    const called = build(tw.traced(draw));
    let noise = build(draw);
    const session = place.session(graph);
    const run = async (fetch) => (await session.run([fetch]))[0];
    session.run([], { targets: [init] });
    return [
      () => run(read),
      () => run(write),
      () => run(noise),
      () => run(called),
      () => run(build(() => tw.neg(read))),
      () => run(build(() => v.assignAdd(10))),
      () => {
        const { name } = noise.op;
        graph.remove(noise.op);
        noise = build(draw);
        if (noise.op.name !== name) noise.op.rename(name);
      },
      () => {
        for (const { op } of [noise, called]) op.rename(`${op.name}_renamed`);
      },
    ];
  },

  'functions that share variables'(place) {
    const [a, b] = [new tw.Variable(1), new tw.Variable(100)];
    const functions = [
      () => a.assignAdd(1),
      () => b.assignAdd(100),
      () => a.assignAdd(b),
      () => tw.sub(a, b),
      () => tw.sub(b, a),
    ];
    return [...functions.map((fn) => place.function(fn)), () => void a.assign(5), () => place.pull()];
  },

  async 'a model with state'(place) {
    const model = await place.loadModel(fixture('affine'));
    const { count, serving_default } = model.signatures;
    const { inputs, outputs } = count.spec;
    const feeds = { [inputs.by.tensorNames[0]]: 10n };
    return [
      async () => tw.sum((await serving_default(X)).y),
      async () => (await count({ by: 1n })).calls,
      async () => (await model.run(outputs.calls.tensorNames, { feeds }))[0],
    ];
  },
};

async function resultsOf(subject, place, picks) {
  const steps = await subject(place);
  const results = await Promise.all(picks.map((pick) => steps[pick % steps.length]()));
  return results.map((result) => result?.item());
}

test.each(Object.keys(SUBJECTS))('%s', async (name) => {
  const lags = { ms: [0], next: 0 };
  const pool = await open({ size: 2, wrap: lagging(lags) });
  const property = fc.asyncProperty(
    fc.array(fc.nat(167), { minLength: 10, maxLength: 16 }),
    fc.array(fc.constantFrom(0, 0, 1, 4), { minLength: 5, maxLength: 9 }),
    async (picks, ms) => {
      Object.assign(lags, { ms, next: 0 });
      const expected = await resultsOf(SUBJECTS[name], here, picks);
      expect(await resultsOf(SUBJECTS[name], pool, picks)).toEqual(expected);
    },
  );
  await fc.assert(property, { seed: 19, numRuns: 30, endOnFailure: true });
});
