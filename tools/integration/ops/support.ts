// What the tests over recorded cases share.
import { existsSync, readFileSync } from 'node:fs';
import {
  type GraphFunction,
  type GraphTensor,
  type Operation,
  topologicalOrder,
} from '@tensorweave/graph-core';
import type { FunctionRef } from '@tensorweave/op-defs';
import { isRefDType, type Tensor } from '@tensorweave/tensor';
import { callFunction, executeOp } from '@tensorweave/unified-api';
import { ALL_MODES, type Mode, type Model } from '@tensorweave/unified-api-testutil';
import type { BuiltCase } from '../../oracle/cases.js';
import { type Recorded, recordedFile } from '../../oracle/recorded.js';

/** Eager on reference and traced on generated code: the two with least in common, for checks that are slow in all. */
export const OPPOSITE_MODES: Mode[] = [ALL_MODES[0], ALL_MODES[5]];

/** TensorFlow's answers to a family's cases, by label. */
export function answersOf(family: string): Record<string, Recorded> {
  return existsSync(recordedFile(family)) ? JSON.parse(readFileSync(recordedFile(family), 'utf8')) : {};
}

/** Runs or traces a node again, on other inputs. */
function replay({ graph, type, attrs }: Operation, args: Tensor[]): Tensor[] {
  const bodyOf = (ref: FunctionRef) => graph.getFunction(ref.name, ref.attrs) as GraphFunction;
  const def = graph.ops.get(type);
  if (!def) return callFunction(bodyOf({ name: type, attrs }), args);
  const functions = def.attrs
    .filter(({ kind }) => kind === 'func')
    .map(({ name, isList }) => [
      name,
      isList ? (attrs[name] as FunctionRef[]).map(bodyOf) : bodyOf(attrs[name] as FunctionRef),
    ]);
  return executeOp(type, args, { ...attrs, ...Object.fromEntries(functions) });
}

/** A case as a model. Its inputs are the values of `feeds`, in order. */
export function modelOf({ graph, fetches, feeds }: BuiltCase): Model {
  return (_, fed) => {
    const values = new Map(Object.keys(feeds).map((name, i) => [graph.getTensor(name), fed[i]]));
    const valueFor = (x: GraphTensor) => values.get(x) as Tensor;
    for (const op of topologicalOrder(fetches.map((fetch) => fetch.op))) {
      if (op.type === 'Placeholder') continue;
      for (const [i, result] of replay(op, op.inputs.map(valueFor)).entries())
        values.set(op.outputs[i], result);
    }
    return fetches.map(valueFor);
  };
}

/** TF1's references, conditionals and TensorArray gradients exist only in graphs. */
export const needsGraph = ({ graph }: BuiltCase): boolean =>
  graph.operations.some(
    ({ type, outputs }) =>
      /Switch|Merge|^TensorArray/.test(type) || outputs.some(({ dtype }) => isRefDType(dtype)),
  );
