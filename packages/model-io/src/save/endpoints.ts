// The function behind a signature that is to be saved, and the names of its inputs and outputs.
import { type GraphTensor, isGraphTensor, shapeToProto } from '@tensorweave/graph-core';
import { type MessageInit, type TensorInfo, TypeSpecProto } from '@tensorweave/protos';
import { type DType, dtypeToNumber, invalidArgument, tensorSpec } from '@tensorweave/tensor';
import {
  type ConcreteFunction,
  isConcreteFunction,
  isTracedFunction,
  RaggedTensor,
  traced,
} from '@tensorweave/unified-api';
import { unimplemented } from '../errors.js';
import { isSignature, raggedParts, type Signature, type SignatureInput } from '../model/signature.js';
import { tensorInfo } from './folder-content.js';

type Infos = Map<string, MessageInit<TensorInfo>>;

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

export function toConcreteFunction(given: unknown): ConcreteFunction {
  if (isConcreteFunction(given)) return given;
  if (isSignature(given)) return traceSignature(given);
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

/** Inside a function, the parts of a ragged tensor are graph tensors. */
const partsOf = (leaf: Leaf): GraphTensor[] =>
  isGraphTensor(leaf) ? [leaf] : raggedParts(leaf).filter((part) => isGraphTensor(part));

/** `outer` gives the tensor of the saved graph that stands for one of the function's. */
function describe(leaf: Leaf, outer: (inner: GraphTensor) => GraphTensor): MessageInit<TensorInfo> {
  const components = partsOf(leaf).map((part) =>
    tensorInfo({ name: outer(part).name, dtype: part.dtype, shape: part.shape }),
  );
  if (isGraphTensor(leaf)) return components[0];
  const values = [
    { tensorShapeValue: shapeToProto(leaf.shape) },
    { tensorDtypeValue: dtypeToNumber(leaf.dtype) },
    { int64Value: leaf.raggedRank },
    { tensorDtypeValue: dtypeToNumber('int64') },
  ];
  const typeSpec = {
    typeSpecClass: TypeSpecProto.TypeSpecClass.RAGGED_TENSOR_SPEC,
    typeState: { tupleValue: { values } },
  };
  return { compositeTensor: { typeSpec, components } };
}

/** An input has the name of its spec, or else of the key or parameter that it is passed as. */
export function describeInputs(fn: ConcreteFunction, placeholders: readonly GraphTensor[]): Infos {
  const outer = (inner: GraphTensor): GraphTensor => placeholders[fn.inputs.indexOf(inner)];
  const infos: Infos = new Map(
    placeholders.map((_, i) => [fn.inputs[i].op.name, describe(fn.inputs[i], outer)]),
  );
  for (const [, leaf] of leavesOf(fn.structuredInputs)) {
    if (isGraphTensor(leaf)) continue;
    const names = partsOf(leaf).map(({ op }) => op.name);
    for (const name of names) infos.delete(name);
    infos.set(names[0], describe(leaf, outer));
  }
  return infos;
}

/** An output has the name of its key. As in TensorFlow, those without are `output_0`, `output_1` and so on. */
export function describeOutputs(fn: ConcreteFunction, results: readonly GraphTensor[]): Infos {
  const structured = fn.structuredOutputs as unknown;
  const isSingle = isGraphTensor(structured) || structured instanceof RaggedTensor;
  const prefix = isSingle ? ['output', '0'] : Array.isArray(structured) ? ['output'] : [];
  const infos: Infos = new Map();
  for (const [path, leaf] of leavesOf(structured)) {
    const name = [...prefix, ...path].join('_');
    if (infos.has(name)) throw invalidArgument(`two of its outputs would be named "${name}"`);
    infos.set(
      name,
      describe(leaf, (inner) => results[fn.outputs.indexOf(inner)]),
    );
  }
  if (infos.size === 0) throw invalidArgument('it must return at least one tensor');
  return infos;
}
