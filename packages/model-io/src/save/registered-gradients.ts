// Gives each custom gradient the form that Python reads: a registered function, whose captures the object graph lists.
import type { Graph, Operation } from '@tensorweave/graph-core';
import { type FunctionRef, GRADIENT_ATTRS } from '@tensorweave/op-defs';
import { AttrValue, type FunctionDefLibrary, type NodeDef, RegisteredGradient } from '@tensorweave/protos';
import { type DType, encodeUtf8 } from '@tensorweave/tensor';
import { callFunction, GraphContext, uniqueFunctionName, withContext } from '@tensorweave/unified-api';
import { argumentsStructure } from './functions.js';
import type { ObjectGraph } from './object-graph.js';
import { structureOf } from './structures.js';

export interface GradientSite {
  /** The name of the function that has the op. */
  readonly owner: string;
  readonly op: string;
  readonly gradient: string;
}

/** Undefined if it gives the parts of an `IndexedSlices`. */
function addGradient(graph: Graph, objects: ObjectGraph, owner: string, op: Operation): string | undefined {
  const inner = graph.getFunction((op.getAttr(GRADIENT_ATTRS.function) as FunctionRef).name);
  const count = op.getAttr(GRADIENT_ATTRS.resultCount) as number;
  const listed = op.getAttr(GRADIENT_ATTRS.targets) as number[] | undefined;
  if (!inner || (listed && new Set(listed).size < listed.length)) return undefined;
  const targets = listed ?? inner.outputs.map((_, i) => count + i);
  const end = listed ? op.inputs.length : inner.outputs.length + inner.inputs.length;
  // The op is an IdentityN, so its outputs serve for the captures among its inputs.
  const captured = op.outputs.slice(end - (inner.inputs.length - count), end);

  const context = new GraphContext(uniqueFunctionName('gradient'));
  // Python passes a gradient for every output. That of a variable's handle is like the variable.
  const dys = op.outputs.map(({ dtype, handleData }) =>
    context.addParameter(
      (dtype === 'resource' ? (handleData?.shapeAndType[0]?.dtype ?? 'float32') : dtype) as DType,
    ),
  );
  const captures = captured.map(({ dtype, shape, handleData }) =>
    context.addParameter(dtype as DType, shape, { handleData }),
  );
  const fn = context.finalize(
    withContext(context, () => callFunction(inner, [...dys.slice(0, count), ...captures])),
  );
  graph.addFunction(fn);
  objects.traces.set(fn.name, {
    boundInputs: captured.map(
      ({ name }) => objects.add({ capturedTensor: { name, concreteFunction: owner } }).id,
    ),
    canonicalizedInputSignature: argumentsStructure(
      dys.map((dy) => structureOf(dy, [])),
      structureOf({}, []),
    ),
    outputSignature: structureOf(
      op.inputs.map((_, i) => fn.outputs[targets.indexOf(i)]),
      [],
    ),
  });
  return fn.name;
}

/** Adds a function to the graph for each op that has a custom gradient. */
export function addGradients(
  graph: Graph,
  objects: ObjectGraph,
  library: FunctionDefLibrary,
): GradientSite[] {
  const hasGradient = ({ op, attr }: NodeDef): boolean =>
    op === 'IdentityN' && GRADIENT_ATTRS.function in attr;
  return library.function.flatMap(({ signature, nodeDef }) =>
    nodeDef.filter(hasGradient).flatMap(({ name }) => {
      const owner = signature?.name ?? '';
      const op = graph.getFunction(owner)?.graph.getOperation(name);
      const gradient = op && addGradient(graph, objects, owner, op);
      return gradient ? { owner, op: name, gradient } : [];
    }),
  );
}

/** Edits the library in place. */
export function registerGradients(library: FunctionDefLibrary, sites: readonly GradientSite[]): void {
  const functions = new Map(library.function.map((fn) => [fn.signature?.name, fn]));
  for (const { owner, op, gradient } of sites) {
    const node = functions.get(owner)?.nodeDef.find(({ name }) => name === op) as NodeDef;
    const registeredOpType = `CustomGradient-${gradient}`;
    node.attr[GRADIENT_ATTRS.registeredName] = new AttrValue({ s: encodeUtf8(registeredOpType) });
    library.registeredGradients.push(new RegisteredGradient({ gradientFunc: gradient, registeredOpType }));
  }
}
