// Random numbers.
import { mergeDims } from '@tensorweave/op-defs';
import { invalidArgument } from '@tensorweave/tensor';
import { scalarShapes, unchangedShape } from '../common.js';
import type { InferenceContext } from '../context.js';
import type { ShapeFunction, ShapeTable } from '../shape-function.js';
import { withRank } from '../vocabulary.js';

type Context = InferenceContext<unknown>;

function checkSeed(c: Context, index: number): void {
  mergeDims(withRank(c.input(index), 1, 'the seed')[0], 2, 'the size of the seed and its required size');
}

function checkKeyAndCounter(c: Context): void {
  mergeDims(withRank(c.input(1), 1, 'the key')[0], 1, 'the size of the key and its required size');
  withRank(c.input(2), 1, 'the counter');
  withRank(c.input(3), 0, 'alg');
}

const stateful: ShapeFunction<unknown> = (c) => [c.inputAsShape(0)];

const seeded: ShapeFunction<unknown> = (c) => {
  checkSeed(c, 1);
  return stateful(c);
};

const keyed: ShapeFunction<unknown> = (c) => {
  checkKeyAndCounter(c);
  return stateful(c);
};

/** For an op whose last two inputs bound its integers. */
function bounded(shapeFunction: ShapeFunction<unknown>): ShapeFunction<unknown> {
  return (c) => {
    withRank(c.input(-2), 0, 'minval');
    withRank(c.input(-1), 0, 'maxval');
    return shapeFunction(c);
  };
}

const multinomial: ShapeFunction<unknown> = (c) => {
  withRank(c.input(1), 0, 'num_samples');
  const samples = c.int(1) ?? null;
  if (samples !== null && samples < 0)
    throw invalidArgument(`num_samples must not be negative, got ${samples}`);
  return [[withRank(c.input(0), 2, 'logits')[0], samples]];
};

const keyCounterAndAlg: ShapeFunction<unknown> = (c) => {
  checkSeed(c, 0);
  return [[1], [2], []].slice(0, c.outputCount);
};

const skipAhead: ShapeFunction<unknown> = (c) => {
  withRank(c.input(1), 0, 'alg');
  withRank(c.input(2), 0, 'delta');
  return [[3]].slice(0, c.outputCount);
};

export const randomShapes: ShapeTable = {
  RandomUniform: stateful,
  RandomStandardNormal: stateful,
  TruncatedNormal: stateful,
  RandomUniformInt: bounded(stateful),
  RandomShuffle: unchangedShape,
  Multinomial: multinomial,

  StatelessRandomUniform: seeded,
  StatelessRandomNormal: seeded,
  StatelessTruncatedNormal: seeded,
  StatelessRandomUniformFullInt: seeded,
  StatelessRandomUniformInt: bounded(seeded),
  StatelessMultinomial(c) {
    checkSeed(c, 2);
    return multinomial(c);
  },

  StatelessRandomUniformV2: keyed,
  StatelessRandomNormalV2: keyed,
  StatelessTruncatedNormalV2: keyed,
  StatelessRandomUniformFullIntV2: keyed,
  StatelessRandomUniformIntV2: bounded(keyed),
  StatelessShuffle(c) {
    checkKeyAndCounter(c);
    return [c.input(0)];
  },

  StatelessRandomGetAlg: scalarShapes,
  StatelessRandomGetKeyCounter: keyCounterAndAlg,
  StatelessRandomGetKeyCounterAlg: keyCounterAndAlg,
  RngReadAndSkip: skipAhead,
  RngSkip: skipAhead,
};
