// Names for the tensors inside a model's functions. Inlining gives each its calls' names as a prefix, and any tail of
// that will do: `sequential/dense/Relu:0`, as its function has it, or `dense/Relu:0`.
import { findTensor, type Graph, type GraphTensor, type Operation } from '@tensorweave/graph-core';
import { inlineFunctions } from '@tensorweave/graph-passes';
import { invalidArgument } from '@tensorweave/tensor';
import { listNames, notFound } from '../errors.js';
import { ancestorsOf } from './walk.js';

export function inlinedCopy(graph: Graph): Graph {
  const copy = graph.clone();
  inlineFunctions(copy, { keep: copy.operations });
  return copy;
}

/** Several signatures may call one function. The call that is meant is the one that needs no more than is fed. */
function canRun(op: Operation, fed: readonly GraphTensor[]): boolean {
  return ![...ancestorsOf([op], new Set(fed))].some(
    (other) => other.type === 'Placeholder' && !fed.includes(other.outputs[0]),
  );
}

/** The full name of a tensor or op in an inlined graph. */
export function findInner(graph: Graph, name: string, fed: readonly GraphTensor[]): string {
  if (findTensor(graph, name) ?? graph.findOperation(name)) return name;
  const [, opName, port] = /^(.*?)(:\d+)?$/s.exec(name) as RegExpExecArray;
  const all = graph.operations.filter((op) => op.name === opName || op.name.endsWith(`/${opName}`));
  const runnable = all.length > 1 ? all.filter((op) => canRun(op, fed)) : [];
  const found = (runnable.length > 0 ? runnable : all).map((op) => op.name + (port ?? ''));
  if (found.length === 1) return found[0];
  if (found.length > 1)
    throw invalidArgument(`"${name}" could be any of ${listNames(found)}; give more of its name`);
  throw notFound(
    `the model has no tensor "${name}", in its graph or in a function that it always calls${similarTo(graph, opName, fed)}`,
  );
}

/** The results of the scopes that have this in their names: what someone who knows only a layer's name is after. */
function similarTo(graph: Graph, part: string, fed: readonly GraphTensor[]): string {
  const scopeOf = ({ name }: Operation): string =>
    name.slice(0, name.indexOf('/', name.indexOf(part) + part.length) + 1);
  const leavesScope = (op: Operation): boolean =>
    op.outputCount > 0 && op.outputs[0].consumers.some(({ name }) => !name.startsWith(scopeOf(op)));
  const similar = graph.operations.filter(
    (op) => op.name.includes(part) && op.inputs.length > 0 && leavesScope(op),
  );
  // Without the calls that TensorFlow names by itself.
  const names = similar
    .filter((op) => similar.length > 100 || canRun(op, fed))
    .map(({ name }) => `${name.replace(/^((Stateful)?PartitionedCall(_\d+)?\/)+/, '')}:0`);
  return names.length > 0 ? `. Did you mean ${listNames([...new Set(names)])}?` : '';
}
