// The function behind a signature that is to be saved, and the names of its inputs and outputs.
import { type GraphTensor, isGraphTensor } from '@tensorweave/graph-core';
import type { MessageInit, TensorInfo } from '@tensorweave/protos';
import { type DType, invalidArgument, tensorSpec } from '@tensorweave/tensor';
import {
  type ConcreteFunction,
  isConcreteFunction,
  isTracedFunction,
  RaggedTensor,
  RaggedTensorSpec,
  traced,
} from '@tensorweave/unified-api';
import { unimplemented } from '../errors.js';
import { isSignature, type Signature, type SignatureInput } from '../model/signature.js';
import { sourceOf } from '../objects/function.js';
import { Kwargs } from '../objects/kwargs.js';
import { isModule } from '../objects/load.js';
import { fill, type Pattern, sortedKeys } from '../objects/patterns.js';
import { describeTraces, type Overload } from '../objects/traces.js';
import type { LoadedFunction, LoadedObject } from '../objects/types.js';
import { tensorInfo } from './folder-content.js';
import { argumentsStructure, parametersOf, reordered, type SavedFunction } from './functions.js';
import { partsOf, raggedTypeSpec, structureOf } from './structures.js';

function traceSignature(signature: Signature): ConcreteFunction {
  const specs = Object.entries(signature.spec.inputs).map(([key, { kind, shape, dtype }]) => {
    if (kind !== 'dense')
      throw unimplemented(
        `its input "${key}" is ${kind}; save the whole model, or call it in a traced function`,
      );
    return [key, tensorSpec(shape, dtype as DType)];
  });
  return traced((inputs: Record<string, SignatureInput>) => signature(inputs)).getConcreteFunction(
    Object.fromEntries(specs),
  );
}

function specOf(leaf: Pattern): unknown {
  if (leaf.kind === 'tensor') return leaf.spec;
  if (leaf.kind === 'ragged')
    return new RaggedTensorSpec(leaf.spec.shape, leaf.spec.dtype, leaf.parts.length - 1);
  if (leaf.kind === 'sparse')
    return { indices: leaf.parts[0], values: leaf.parts[1], denseShape: leaf.parts[2] };
  throw unimplemented(`no spec stands for a ${leaf.kind}; call it in a traced function`);
}

/** The arguments of a loaded function's only trace. */
function specsOf(overload: Overload): unknown[] {
  const count = describeTraces(overload).length;
  if (count !== 1) {
    throw invalidArgument(
      `the function has ${count} traces; call it in a tw.function that has an inputSignature`,
    );
  }
  const { positional, keywords } = overload.traces[0].args;
  const named = [...keywords].map(([name, pattern]) => [name, fill(pattern, specOf)]);
  const specs = positional.map((pattern) => fill(pattern, specOf));
  return named.length > 0 ? [...specs, new Kwargs(Object.fromEntries(named))] : specs;
}

export function toConcreteFunction(given: unknown): ConcreteFunction {
  if (isConcreteFunction(given)) return given;
  if (isSignature(given)) return traceSignature(given);
  const source = sourceOf(given);
  if (source) return traced(given as LoadedFunction).getConcreteFunction(...specsOf(source.overloads()[0]));
  if (typeof given === 'function' && isModule(given))
    return toConcreteFunction((given as LoadedObject).__call__);
  if (!isTracedFunction(given)) {
    throw invalidArgument(
      `expected a traced function, got ${typeof given}; wrap it with tw.function(fn, { inputSignature })`,
    );
  }
  const traces = given.concreteFunctions;
  if (given.inputSignature || (given.length === 0 && traces.length === 0)) return given.getConcreteFunction();
  if (traces.length === 1) return traces[0];
  throw invalidArgument(
    `the function has ${traces.length} traces and no inputSignature; give it one, or pass f.getConcreteFunction(...specs)`,
  );
}

type Leaf = GraphTensor | RaggedTensor;

/** The tensors in nested arrays, objects and Maps, each with the keys that lead to it. */
function leavesOf(root: unknown): [path: string[], leaf: Leaf][] {
  const leaves: [string[], Leaf][] = [];
  const ancestors = new Set<unknown>();
  const visit = (value: unknown, path: string[]): void => {
    if (isGraphTensor(value) || value instanceof RaggedTensor) leaves.push([path, value]);
    else if (typeof value === 'object' && value !== null && !ancestors.has(value)) {
      ancestors.add(value);
      for (const [key, item] of value instanceof Map ? value : Object.entries(value))
        visit(item, [...path, String(key)]);
      ancestors.delete(value);
    }
  };
  visit(root, []);
  return leaves;
}

/** A signature's inputs or outputs, by name. */
type Endpoints = ReadonlyMap<string, Leaf>;

/** An input has the name of its spec, or else of the key or parameter that it is passed as. */
export function inputsOf(fn: ConcreteFunction): Endpoints {
  const inputs = new Map<string, Leaf>();
  for (const input of parametersOf(fn.graphFunction)) {
    const { op, dtype } = input;
    if (dtype === 'resource' || dtype === 'variant')
      throw invalidArgument(`its input "${op.name}" must be a tensor, got a ${dtype}`);
    inputs.set(op.name, input);
  }
  for (const [, leaf] of leavesOf(fn.structuredInputs)) {
    if (isGraphTensor(leaf)) continue;
    const names = partsOf(leaf).map(({ op }) => op.name);
    for (const name of names) inputs.delete(name);
    inputs.set(names[0], leaf);
  }
  return inputs;
}

/** An output has the name of its key. As in TensorFlow, those without are `output_0`, `output_1` and so on. */
export function outputsOf(fn: ConcreteFunction): Endpoints {
  const structured = fn.structuredOutputs as unknown;
  const isSingle = isGraphTensor(structured) || structured instanceof RaggedTensor;
  const prefix = isSingle ? ['output', '0'] : Array.isArray(structured) ? ['output'] : [];
  const outputs = new Map<string, Leaf>();
  for (const [path, leaf] of leavesOf(structured)) {
    const name = [...prefix, ...path].join('_');
    if (outputs.has(name)) throw invalidArgument(`two of its outputs would be named "${name}"`);
    outputs.set(name, leaf);
  }
  if (outputs.size === 0) throw invalidArgument('it must return at least one tensor');
  return outputs;
}

/** `outer` gives the tensor of the saved graph that stands for one of the function's. */
export function describeEndpoints(
  endpoints: Endpoints,
  outer: (inner: GraphTensor) => GraphTensor,
): [string, MessageInit<TensorInfo>][] {
  return [...endpoints].map(([name, leaf]) => {
    const components = partsOf(leaf).map((part) =>
      tensorInfo({ name: outer(part).name, dtype: part.dtype, shape: part.shape }),
    );
    return [
      name,
      isGraphTensor(leaf)
        ? components[0]
        : { compositeTensor: { typeSpec: raggedTypeSpec(leaf), components } },
    ];
  });
}

/**
 * What Python calls for a signature: it takes tensors by keyword, a ragged one as its parts, and gives a dict.
 * `taken` and `given` are the tensors of `concrete` in the order that it has for them.
 */
export function signatureFunction(
  name: string,
  concrete: ConcreteFunction,
  inputs: Endpoints,
  outputs: Endpoints,
): { saved: SavedFunction; taken: GraphTensor[]; given: GraphTensor[] } {
  const keywords = Object.fromEntries(
    [...inputs].flatMap(([key, leaf]) =>
      isGraphTensor(leaf) ? [[key, leaf]] : partsOf(leaf).map((part, i) => [`${key}_component_${i}`, part]),
    ),
  );
  const [taken, given]: GraphTensor[][] = [[], []];
  const structures = {
    inputs: argumentsStructure([], structureOf(keywords, taken)),
    outputs: structureOf(outputs, given),
  };
  const fn = reordered(`signature_${name}`, concrete.graphFunction, taken, given);
  const bareConcreteFunction = {
    concreteFunctionName: fn.name,
    argumentKeywords: sortedKeys(keywords),
    allowedPositionalArguments: taken.length === 1 ? 1 : 0,
  };
  return {
    saved: { def: { bareConcreteFunction }, traces: [{ fn, captures: fn.captures, ...structures }] },
    taken,
    given,
  };
}
