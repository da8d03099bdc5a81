// What a pool must know of the graphs that only its workers have.
import {
  ancestorsOf,
  findTensor,
  functionsCalledBy,
  type Graph,
  type Operation,
  sameAttrs,
} from '@tensorweave/graph-core';
import type { Model, SignatureSpec } from '@tensorweave/model-io';
import type { Session } from '@tensorweave/runtime';
import { bytesOf, isTensor, type Tensor } from '@tensorweave/tensor';
import { hasOwnState, mayWrite, operationsUnder } from '@tensorweave/unified-api';
import type { ModelSummary, RunNames } from './store.js';

/** How many bytes of each weight go into a fingerprint. Training changes nearly all of them. */
const SAMPLES = 251;

const opNamed = (graph: Graph, name: string): Operation | undefined =>
  graph.findOperation(name.replace(/^\^|:\d+$/g, ''));

function changesState(graph: Graph, feeds: readonly string[], results: readonly string[]): boolean {
  const fed = new Set(feeds.flatMap((name) => findTensor(graph, name) ?? []));
  const needed = ancestorsOf(
    results.flatMap((name) => opNamed(graph, name) ?? []),
    fed,
  );
  return operationsUnder(needed).some((op) => mayWrite(op) || hasOwnState(op));
}

const namesIn = (values: SignatureSpec['inputs']): string[] =>
  Object.values(values).flatMap(({ tensorNames }) => tensorNames);

function writersOf({ graph, signatureSpecs }: Model): string[] {
  return Object.values(signatureSpecs)
    .filter(({ inputs, outputs }) => changesState(graph, namesIn(inputs), namesIn(outputs)))
    .map(({ name }) => name);
}

export function runChangesState(runner: Model | Session, { feeds, fetches, targets }: RunNames): boolean {
  const { graph } = runner;
  const results = [...fetches, ...targets];
  if (changesState(graph, feeds, results)) return true;
  // A model has other names too, for tensors that its signatures compute.
  return (
    'signatures' in runner && results.some((name) => !opNamed(graph, name)) && writersOf(runner).length > 0
  );
}

/** FNV-1a, over evenly spaced bytes. */
function fingerprintOf(weights: readonly Uint8Array[], seed: number): number {
  let hash = seed;
  for (const bytes of weights) {
    // An odd stride meets every byte of an element in turn.
    const stride = Math.floor(bytes.length / SAMPLES) | 1;
    for (let i = 0; i < bytes.length; i += stride) hash = Math.imul(hash ^ bytes[i], 0x01000193);
  }
  return hash;
}

export function summaryOf(model: Model): ModelSummary {
  const { format, tags, tensorflowVersion, signatureSpecs, graph, variables } = model;
  const constants = graph.operations.map(({ attrs }) => attrs.value).filter(isTensor) as Tensor[];
  const weights = [...constants, ...variables.map((variable) => variable.read())].flatMap(({ values }) =>
    ArrayBuffer.isView(values) ? [bytesOf(values)] : [],
  );
  return {
    format,
    tags,
    tensorflowVersion,
    signatureSpecs,
    writers: writersOf(model),
    weightBytes: weights.reduce((sum, { length }) => sum + length, 0),
    fingerprint: fingerprintOf(weights, graph.operationCount),
  };
}

/** Pairs each op of a graph with itself in the next version, and those in its functions with their like. */
export function heirsOf(
  earlier: ReadonlyMap<number, Operation>,
  later: ReadonlyMap<number, Operation>,
): Map<Operation, Operation> {
  const heirs = new Map<Operation, Operation>();
  for (const [serial, op] of earlier) {
    const heir = later.get(serial);
    if (heir) heirs.set(op, heir);
  }
  const visited = new Set<Graph>();
  for (const [caller, heirOfCaller] of heirs) {
    const callees = functionsCalledBy(heirOfCaller);
    for (const [i, { fn }] of functionsCalledBy(caller).entries()) {
      if (visited.has(fn.graph)) continue;
      visited.add(fn.graph);
      for (const op of fn.graph.operations) {
        const heir = callees[i]?.fn.graph.findOperation(op.name);
        if (heir?.type === op.type && sameAttrs(op.attrs, heir.attrs)) heirs.set(op, heir);
      }
    }
  }
  return heirs;
}
