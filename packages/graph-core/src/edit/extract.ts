// Copies the part of a graph that lies between some of its tensors.
import { checkNotNull, errorAt, invalidArgument, isTensorweaveError } from '@tensorweave/tensor';
import { BareGraph } from '../bare-graph.js';
import { type GraphTensor, isGraphTensor } from '../graph-tensor.js';
import { knownShape } from '../lookup.js';
import { UniqueNames } from '../names.js';
import { Operation } from '../operation.js';
import { addParameter } from '../parameters.js';
import { copyOperations, counterpart } from './copy.js';
import { dropMissingColocations } from './edit-index.js';
import { functionsNeededBy, setFunctions } from './functions.js';
import { operationOf } from './remove.js';

export interface ExtractOptions {
  /** Where to cut. Placeholders that the outputs need come along without being listed. */
  readonly inputs?: readonly (string | GraphTensor)[] | undefined;
  /** The tensors and ops to keep, with all that they need. */
  readonly outputs: readonly (string | GraphTensor | Operation)[];
}

/**
 * A new graph of the ops between `inputs` and `outputs`, under their names, with the functions that they call. Each
 * input becomes a Placeholder of its dtype, shape and name. Where none can have that name, `split:1` becomes `split_1:0`.
 *
 * @example extractSubgraph(graph, { inputs: ['pool:0'], outputs: ['logits:0'] })
 */
export function extractSubgraph(source: BareGraph, options: ExtractOptions): BareGraph {
  return cutOut(source, options).graph;
}

/** @internal `extractSubgraph`, and the placeholder that each input became. */
export function cutOut(
  source: BareGraph,
  options: ExtractOptions,
): { graph: BareGraph; inputs: GraphTensor[] } {
  if (!(source instanceof BareGraph)) throw invalidArgument(`expected a Graph, got ${String(source)}`);
  const { inputs = [], outputs } = checkNotNull(options) ?? {};
  if (!Array.isArray(inputs) || !Array.isArray(outputs))
    throw invalidArgument('"inputs" and "outputs" must be arrays of tensors or their names');
  const tensorOf = (ref: unknown): GraphTensor =>
    typeof ref === 'string' ? source.getTensor(ref) : source.ownTensor(ref);
  const cut = new Set(inputs.map(tensorOf));
  const isTensorRef = (ref: unknown): boolean =>
    typeof ref === 'string' ? ref.includes(':') : isGraphTensor(ref);
  const needed = opsBetween(
    cut,
    outputs.map((ref) => (isTensorRef(ref) ? tensorOf(ref) : operationOf(source, ref))),
  );

  const graph = source.emptyLike();
  const names = new UniqueNames((name) => source.findOperation(name) !== undefined);
  const standIns = new Map<unknown, unknown>();
  for (const tensor of cut) {
    const { op, index } = tensor;
    const name = index === 0 && !needed.has(op) ? op.name : names.reserve(names.find(`${op.name}_${index}`));
    const placeholder = placeholderFor(tensor, name, graph);
    placeholder.op.rank = op.rank;
    standIns.set(tensor, placeholder);
    if (!needed.has(op)) standIns.set(op, placeholder.op);
  }
  const ops = [...needed].sort((a, b) => a.rank - b.rank);
  copyOperations(ops, graph, (item) => (standIns.get(item) as typeof item) ?? counterpart(graph, item));
  for (const tensor of cut) checkReaders(standIns.get(tensor) as GraphTensor);
  for (const op of graph.operations) dropMissingColocations(op);
  graph.library = source.library.successor();
  const functions = functionsNeededBy(graph, source);
  setFunctions(graph, functions, new Set(functions));
  for (const name of source.collectionNames) {
    for (const item of source.getCollection(name)) {
      const op = isGraphTensor(item) ? item.op : item;
      if (op instanceof Operation && needed.has(op)) graph.addToCollection(name, counterpart(graph, item));
    }
  }
  return { graph, inputs: inputs.map((ref) => standIns.get(tensorOf(ref)) as GraphTensor) };
}

/** An op that is cut is needed only for its other outputs: waiting for it becomes waiting for its placeholder. */
function opsBetween(
  cut: ReadonlySet<GraphTensor>,
  outputs: readonly (GraphTensor | Operation)[],
): Set<Operation> {
  const cutOps = new Set([...cut].map(({ op }) => op));
  const needed = new Set<Operation>();
  const need = (item: GraphTensor | Operation): void => {
    if (item instanceof Operation ? !cutOps.has(item) : !cut.has(item))
      needed.add(item instanceof Operation ? item : item.op);
  };
  outputs.forEach(need);
  for (const op of needed) [...op.inputs, ...op.controlInputs].forEach(need);
  return needed;
}

function placeholderFor(tensor: GraphTensor, name: string, graph: BareGraph): GraphTensor {
  if (tensor.dtype === 'unknown')
    throw invalidArgument(`cannot cut at "${tensor.name}": its dtype is unknown`);
  const { op } = addParameter(graph, graph.names.find(name), tensor.dtype, knownShape(tensor));
  try {
    if (tensor.handleData) op.tensors[0].setHandleData(tensor.handleData);
  } catch (error) {
    if (!isTensorweaveError(error)) throw error;
  }
  return op.tensors[0];
}

/** A placeholder cannot stand for a TF1 variable that is assigned to. */
function checkReaders(placeholder: GraphTensor): void {
  for (const op of placeholder.readers) {
    try {
      op.checkInputs(op.inputs);
    } catch (cause) {
      throw errorAt(`cannot cut at "${placeholder.name}": ${op}`, cause);
    }
  }
}
