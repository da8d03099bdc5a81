// Holds the op functions to the answers recorded from their twins in Python.
import { existsSync, readFileSync } from 'node:fs';
import { GradientTape, valueAndGrad } from '@tensorweave/autodiff';
import { isComplex, isFloating, isTensor, isTensorweaveError, tensor, tensorSpec } from '@tensorweave/tensor';
import * as tw from '@tensorweave/unified-api';
import { findDifference, MismatchError } from '@tensorweave/unified-api-testutil';
import { describe, expect, test } from 'vitest';
import * as OPS from '../../../packages/unified-api/src/ops/index.js';
import { KNOWLEDGE } from '../../oracle/cases.js';
import { restore } from '../../oracle/recorded.js';
import { FUNCTION_FAMILIES, loadCalls, mapFed, recordedCallsFile } from '../../oracle/twins.js';

/** By name, with its namespace. */
const FUNCTIONS = Object.fromEntries(
  Object.entries(OPS).flatMap(([name, value]) =>
    typeof value === 'function'
      ? [[name, value]]
      : Object.entries(value).map(([inner, fn]) => [`${name}.${inner}`, fn]),
  ),
);

/** These pick their ops by a rank, and may refuse a tensor whose rank is unknown. */
const NEEDS_RANK =
  /[cC]onv\dd|Pool|resize|transform|localResponse|frame|stft|^(multinomial|softmax|logSoftmax|dot|slice|searchSorted|losses.(compute|sparse).*)$/;

function mayRefuse({ name, args }, knowledge) {
  if (name === 'unstack') return knowledge === 'rank' || knowledge === 'none';
  return knowledge === 'none' && (name === 'booleanMask' ? args.length > 2 : NEEDS_RANK.test(name));
}

const TOLERANCES = {
  bfloat16: 4e-2,
  float16: 5e-3,
  float32: 1e-5,
  complex64: 1e-5,
  float64: 1e-11,
  complex128: 1e-11,
};

const isDifferentiable = ({ dtype }) => isFloating(dtype) || isComplex(dtype);
const tensorsIn = (result) => (isTensor(result) || 'op' in result ? [result] : Object.values(result));

/** The absolute tolerance shrinks with the values, so that a tail lost to cancellation shows. */
function expectClose(actual, expected, rtol, what) {
  const magnitudes = rtol ? Array.from(expected.data(), Math.abs).filter(Number.isFinite) : [];
  const atol = rtol * Math.min(1, Math.max(0, ...magnitudes) || 1);
  const difference = findDifference(actual, expected, { rtol, atol });
  if (difference) throw new MismatchError(difference, what);
}

/** That of the least precise of some tensors. */
const toleranceOf = (tensors) => Math.max(...tensors.map(({ dtype }) => TOLERANCES[dtype] ?? 0));

/** Element i counts (7i mod 11 - 4) / 4 times, as in twins.py. */
function weightsOf({ dtype, shape }) {
  const length = shape.reduce((a, b) => a * b, 1);
  return tensor(
    Array.from({ length }, (_, i) => (((7 * i) % 11) - 4) / 4),
    { dtype, shape },
  );
}

/** The call as a function of its fed arguments, which gives its values and then any recorded gradients. */
function modelOf({ name, args, run = FUNCTIONS[name] }, { values, gradients }) {
  return (...fed) => {
    const call = () => tensorsIn(run(...mapFed(args, (_, i) => fed[i])));
    if (!gradients) return call();
    const xs = fed.filter(isDifferentiable);
    const tape = new GradientTape().watch(xs);
    const ys = tape.record(call);
    const gradYs = values.filter(isDifferentiable).map(weightsOf);
    const grads = tape.gradient(ys.filter(isDifferentiable), xs, { gradYs });
    return [...ys, ...grads.map((grad, i) => grad ?? tw.zerosLike(xs[i]))];
  };
}

function fedOf({ args }) {
  const fed = [];
  mapFed(args, (value) => fed.push(value));
  return fed;
}

/** What `fn` gives, or the error that it throws, which must be one of ours. */
function attempt(fn) {
  try {
    return { results: fn() };
  } catch (error) {
    if (!isTensorweaveError(error)) throw error;
    return { error };
  }
}

/** Runs a call eagerly; or traced, with this much known of the shapes of its fed arguments. */
function check(call, answer, knowledge) {
  const fed = fedOf(call);
  const model = modelOf(call, answer);
  const specOf = ({ dims, dtype }) => tensorSpec(KNOWLEDGE[knowledge](dims), dtype);
  const run = knowledge ? tw.function(model, { inputSignature: fed.map(specOf) }) : model;
  const { results, error } = attempt(() => run(...fed));
  const mode = knowledge ? `traced, knowing ${knowledge}` : 'eagerly';
  if (answer.error) return expect(error, `${mode}: Python raises ${answer.error}`).toBeDefined();
  if (error && mayRefuse(call, knowledge)) return;
  if (error) throw new Error(`${mode}: ${error.message}`, { cause: error });

  const values = answer.values.map(restore);
  const xs = fed.filter(isDifferentiable);
  const gradients = (answer.gradients ?? []).map((grad, i) => (grad ? restore(grad) : tw.zerosLike(xs[i])));
  expect(results).toHaveLength(values.length + gradients.length);
  for (const [i, value] of values.entries())
    expectClose(results[i], value, toleranceOf([value]), `${mode}, value ${i}`);
  for (const [i, grad] of gradients.entries())
    expectClose(results[values.length + i], grad, toleranceOf([grad, ...values]), `${mode}, gradient ${i}`);
}

/** The calls that Python accepts. */
const accepted = [];

for (const family of FUNCTION_FAMILIES) {
  const calls = await loadCalls(family);
  const file = recordedCallsFile(family);
  const answers = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
  accepted.push(...calls.filter(({ label }) => answers[label]?.values));

  describe(family, () => {
    test('the recorded answers are those of the cases', () => {
      expect(
        calls.map(({ label }) => label),
        `npm run record:functions -- ${family}`,
      ).toEqual(Object.keys(answers));
    });

    for (const call of calls) {
      test(call.label, () => {
        const answer = answers[call.label];
        const values = { ...answer, gradients: undefined };
        check(call, answer);
        // What is known of shapes has no bearing on how the rarer dtypes are handled.
        const dtypes = fedOf(call).map(({ dtype }) => dtype);
        check(call, values, 'full');
        if (dtypes.length === 0 || dtypes.some((dtype) => /16|float64|uint8|128/.test(dtype))) return;
        check(call, answer, 'rank');
        check(call, values, 'none');
      });
    }
  });
}

test('every op function has a case that Python accepts', () => {
  const names = new Set(accepted.map(({ name }) => name));
  // A placeholder has no value to compare.
  expect(Object.keys(FUNCTIONS).filter((name) => !names.has(name))).toEqual(['placeholder']);
});

test('a loss that checks its shapes as it runs can be differentiated through a call and a loop', () => {
  const spec = tensorSpec([null]);
  const loss = tw.function((y, p) => tw.losses.meanSquaredError(y, p), { inputSignature: [spec, spec] });
  const twice = tw.function(
    (y, p) =>
      tw.whileLoop(
        (i) => tw.less(i, 2),
        (i, total) => [tw.add(i, 1), tw.add(total, loss(y, p))],
        [0, 0],
      )[1],
    { inputSignature: [spec, spec] },
  );
  const p = tensor([1, 3]);
  expect(valueAndGrad(() => twice(tensor([0, 0]), p), p).grads.array()).toEqual([2, 6]);
  expect(() => twice(tensor([0]), p)).toThrow('labels and outputs must have the same shape');
});

describe('a misplaced argument', () => {
  /** Each position of each function, with arguments that fill it. */
  const positions = Object.entries(FUNCTIONS).flatMap(([name, fn]) => {
    const rows = accepted.filter((call) => call.name === name).map(({ args }) => args);
    return Array.from({ length: Math.max(0, ...rows.map(({ length }) => length)) }, (_, index) => {
      const args = mapFed(
        rows.find(({ length }) => length > index),
        (value) => value,
      );
      const callWith = (value) => attempt(() => tensorsIn(fn(...args.with(index, value)))).results;
      return { label: `${name} ${index}`, index, callWith };
    });
  });
  const labelsWhere = (isListed) => positions.filter(isListed).map(({ label }) => label);

  test('is refused if it is an object of options', () => {
    expect(labelsWhere(({ callWith }) => callWith({ axis: 0 }))).toEqual([]);
  });

  test('is refused if it is a stray word', () => {
    const takesText = ({ label, index }) => index === 0 || /^(string\.|checkNumerics|fill)/.test(label);
    expect(labelsWhere((position) => !takesText(position) && position.callWith('stray'))).toEqual([]);
  });

  test('is refused, or counts as left out, if it is null', () => {
    const differs = ({ label, callWith }) => {
      const isRandom = /random|Normal\b|multinomial|dropout/.test(label);
      const shown = (results) => String(results?.map((x) => [x.dtype, x.shape, isRandom || x.data()]));
      return callWith(null) && shown(callWith(null)) !== shown(callWith(undefined));
    };
    // There it is the shape of unknown rank.
    expect(labelsWhere(differs)).toEqual(['ensureShape 1']);
  });
});
