// Calls, branches and loops. Their gradients come from those of the ops in their functions.
import { declaredGradientOf } from '@tensorweave/graph-core';
import { callFunction, type TensorHandle } from '@tensorweave/unified-api';
import { backwardOf, callBackward, dyTypesOf, placesOf } from '../calls/backward.js';
import { branchAttrs, branchType } from '../calls/branch-op.js';
import { defineFunction } from '../calls/draft.js';
import { replayableStep } from '../calls/forward.js';
import { loopGradient } from '../calls/loop.js';
import type { GradientContext, GradientTable, MaybeTensor } from '../gradient.js';
import { runAll } from '../support/ops.js';
import { zeroGradient } from '../support/shapes.js';

function callGradient(c: GradientContext<unknown>): MaybeTensor[] {
  const { step, dys, wanted, registry } = c;
  const { inputs, outputs, functions } = replayableStep(step);
  const declared = declaredGradientOf(functions[0]);
  if (declared) return callFunction(declared, [...inputs, ...c.filledDys]);
  const backward = backwardOf(functions[0], { wanted, dyTypes: dyTypesOf(dys, outputs.length), registry });
  const values = placesOf(inputs, outputs, dys);
  return callBackward(backward, (place) => values[place]);
}

/** The same choice among the branches' gradients. An input that only some branches use gets zeros from the others. */
function branchGradient({ step, type, dys, wanted, registry }: GradientContext<unknown>): MaybeTensor[] {
  const { inputs, outputs, functions } = replayableStep(step);
  const [selector, ...args] = inputs;
  const request = { wanted: wanted.slice(1), dyTypes: dyTypesOf(dys, outputs.length), registry };
  const backwards = functions.map((fn) => backwardOf(fn, request));
  const anyResult = args.map((_, i) => backwards.find(({ results }) => results[i])?.results[i] ?? null);
  const flowing = [...args.keys()].filter((i) => anyResult[i]);
  if (flowing.length === 0) return [];

  const values = placesOf(args, outputs, dys);
  const places = [...new Set([...flowing, ...backwards.flatMap(({ takes }) => takes)])];
  const operands = places.map((place) => values[place]);
  const branches = backwards.map((backward, branch) =>
    defineFunction(functions[branch], 'gradient', operands, (parameters) => {
      const valueAt = (place: number): TensorHandle => parameters[places.indexOf(place)];
      const dxs = callBackward(backward, valueAt);
      return flowing.map((i) => dxs[i] ?? zeroGradient(valueAt(i), anyResult[i]));
    }),
  );
  const results = runAll(branchType(type, branches), [selector, ...operands], branchAttrs(type, branches));
  return [null, ...args.map((_, i) => results[flowing.indexOf(i)] ?? null)];
}

export const functionsGradients: GradientTable = {
  PartitionedCall: callGradient,
  StatefulPartitionedCall: callGradient,
  If: branchGradient,
  StatelessIf: branchGradient,
  Case: branchGradient,
  StatelessCase: branchGradient,
  While: loopGradient,
  StatelessWhile: loopGradient,
};
