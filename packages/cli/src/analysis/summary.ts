// What `show` says of one graph of a model, as data.
import { type Graph, inferSymbolic, standardFlops } from '@tensorweave/graph-core';
import type { Model, ModelDescription, SignatureSpec, ValueSpec } from '@tensorweave/model-io';
import { type DType, isFloating, isTensor, TensorShape } from '@tensorweave/tensor';
import { unlessInvalid } from '../errors.js';
import type { Dims } from '../format.js';
import { plainFunctions } from './findings.js';
import { namedShapes } from './names.js';
import type { Pin } from './pins.js';
import { isVariable, opsOf } from './walk.js';

export interface ValueSummary {
  readonly dtype: string;
  readonly shape: Dims;
  readonly kind: ValueSpec['kind'];
  readonly tensors: readonly string[];
  readonly optional: boolean;
  readonly quantization?: ValueSpec['quantization'];
}

export interface Flops {
  /** An expression if it depends on named dims. */
  readonly total: number | string;
  readonly assumesBatchOfOne: boolean;
  /** How many ops the total leaves out, and if any, how many of each type. */
  readonly uncountedOps: number;
  readonly uncountedByType: Readonly<Record<string, number>> | undefined;
}

export interface SignatureSummary {
  readonly method: string;
  readonly inputs: Readonly<Record<string, ValueSummary>>;
  readonly outputs: Readonly<Record<string, ValueSummary>>;
  /** Null if the signature names a tensor that the graph lacks. */
  readonly flops: Flops | null;
}

export interface VariableSummary {
  readonly name: string;
  readonly dtype: string;
  readonly shape: Dims;
  /** Null when only the graph could be read. */
  readonly trainable: boolean | null;
}

export interface GraphSummary {
  readonly tags: readonly string[];
  readonly signatures: Readonly<Record<string, SignatureSummary>>;
  readonly variables: readonly VariableSummary[];
  /** The elements of the variables; in a graph with none, those of its floating-point constants, scalars aside. */
  readonly parameters: number;
  readonly functions: number;
  /** How many ops of each type the graph and its functions have. */
  readonly ops: Readonly<Record<string, number>>;
}

function summarizeValues(values: SignatureSpec['inputs']): Record<string, ValueSummary> {
  return Object.fromEntries(
    Object.entries(values).map(([name, { dtype, shape, kind, tensorNames, isOptional, quantization }]) => [
      name,
      { dtype, shape: shape.dims, kind, tensors: tensorNames, optional: isOptional, quantization },
    ]),
  );
}

/** The most frequent first. */
function countByType(ops: Iterable<{ readonly type: string }>): Record<string, number> {
  const counts = new Map<string, number>();
  for (const { type } of ops) counts.set(type, (counts.get(type) ?? 0) + 1);
  return Object.fromEntries([...counts].sort(([a, m], [b, n]) => n - m || (a < b ? -1 : 1)));
}

function countFlops(
  graph: Graph,
  specs: readonly SignatureSpec[],
  spec: SignatureSpec,
  pins: readonly Pin[],
): Flops {
  const shapes = namedShapes(graph, specs, pins, spec);
  const unbatched = Object.keys(namedShapes(graph, specs, [], spec)).filter(
    (name) => shapes[name]?.[0] === null,
  );
  for (const name of unbatched) shapes[name] = shapes[name]?.with(0, 1) ?? null;
  const { total, uncounted } = standardFlops.symbolicTotal(
    inferSymbolic(graph, shapes),
    opsOf(graph, spec.outputs),
  );
  return {
    total,
    assumesBatchOfOne: unbatched.length > 0,
    uncountedOps: uncounted.size,
    uncountedByType: uncounted.size > 0 ? countByType(uncounted) : undefined,
  };
}

function variablesOf(graph: Graph, loaded: Model | undefined): VariableSummary[] {
  if (loaded)
    return loaded.variables.map(({ name, dtype, shape, trainable }) => ({
      name,
      dtype,
      shape: shape.dims,
      trainable,
    }));
  return graph.operations.filter(isVariable).map(({ name, attrs }) => ({
    name,
    dtype: attrs.dtype as DType,
    shape: (attrs.shape as TensorShape).dims,
    trainable: null,
  }));
}

export const sizeOfVariable = ({ shape }: VariableSummary): number => new TensorShape(shape).size ?? 0;

/** `loaded` knows the variables by the names that their author gave them, and without the saver's copies. */
export function summarize(
  { graph, tags }: ModelDescription,
  loaded: Model | undefined,
  specs: readonly SignatureSpec[],
  pins: readonly Pin[],
): GraphSummary {
  const ops = [graph, ...plainFunctions(graph).map((fn) => fn.graph)].flatMap((one) =>
    // A function's parameters are no ops of the file.
    one === graph ? one.operations : one.operations.filter((op) => op.type !== 'Placeholder'),
  );
  const variables = variablesOf(graph, loaded);
  const constants = ops
    .map(({ type, attrs }) => (type === 'Const' ? attrs.value : undefined))
    .filter(isTensor);
  const sizes =
    variables.length > 0
      ? variables.map(sizeOfVariable)
      : constants.filter(({ dtype, rank }) => isFloating(dtype) && rank > 0).map(({ size }) => size);

  const signatures = specs.map((spec): [string, SignatureSummary] => [
    spec.name,
    {
      method: spec.methodName,
      inputs: summarizeValues(spec.inputs),
      outputs: summarizeValues(spec.outputs),
      flops: unlessInvalid(() => countFlops(graph, specs, spec, pins)) ?? null,
    },
  ]);
  return {
    tags,
    signatures: Object.fromEntries(signatures),
    variables,
    parameters: sizes.reduce((sum, size) => sum + size, 0),
    functions: graph.functionNames.length,
    ops: countByType(ops),
  };
}
