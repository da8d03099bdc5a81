// Replaces and removes functions. Other graphs may hold the same functions, and find their callees through the old
// library, so the graph gets a new one and the old one stays as it is.
import { invalidArgument, TensorweaveError } from '@tensorweave/tensor';
import type { BareGraph } from '../bare-graph.js';
import { type LibraryEntry, withCallees } from '../function-library.js';
import { namesMentionedBy, namesMentionedIn } from '../mentioned-names.js';
import { refuseIfUsed } from './remove.js';

function entryNamed(graph: BareGraph, name: string): LibraryEntry {
  graph.checkEditable();
  const entry = graph.library.get(name);
  if (entry) return entry;
  throw new TensorweaveError('NOT_FOUND', `the graph has no function "${name}"`);
}

/** Makes `entries` the graph's functions. Those in `copied` are copied, so that they call the graph's own. */
export function setFunctions(
  graph: BareGraph,
  entries: readonly LibraryEntry[],
  copied?: ReadonlySet<LibraryEntry>,
): void {
  graph.library = graph.library.successor();
  const own = entries.map((entry) => (copied?.has(entry) ? entry.copyFor(graph) : entry));
  graph.library.add(own, graph.ops, undefined);
  graph.recordEdit();
}

const callersAmong = (entries: readonly LibraryEntry[], name: string): LibraryEntry[] =>
  entries.filter((entry) => [...entry.mentionedNames()].includes(name));

export function replaceFunction(graph: BareGraph, entry: LibraryEntry): void {
  const old = entryNamed(graph, entry.name);
  const [before, after] = [old, entry].map(({ signature: { inputs, outputs } }) =>
    [inputs, outputs].map((args) => `(${args.map(({ dtype }) => dtype)})`).join(' to '),
  );
  if (before !== after)
    throw invalidArgument(`cannot replace function "${old.name}", from ${before}, by one from ${after}`);
  const callees = [...withCallees([entry])].filter(({ name }) => name !== old.name);
  const entries = [
    ...[...graph.library.entries].map((other) => (other === old ? entry : other)),
    ...graph.library.newAmong(callees, graph.ops, graph.plugins.protobuf).values(),
  ];
  const callers = new Set(callersAmong(entries, old.name));
  for (const { name } of callers) for (const caller of callersAmong(entries, name)) callers.add(caller);
  setFunctions(graph, entries, callers);
}

export function removeFunction(graph: BareGraph, name: string): void {
  const entry = entryNamed(graph, name);
  const others = [...graph.library.entries].filter((other) => other !== entry);
  refuseIfUsed(`function "${name}"`, [
    ...graph.operations.filter((op) => [...namesMentionedBy(op)].includes(name)),
    ...callersAmong(others, name).map((caller) => `function "${caller.name}"`),
  ]);
  setFunctions(graph, others);
}

/** The functions of `source` that the ops of `graph` can reach, in the library's order. */
export function functionsNeededBy(graph: BareGraph, { library }: BareGraph = graph): LibraryEntry[] {
  const reached = withCallees([...namesMentionedIn(graph)].flatMap((name) => library.get(name) ?? []));
  const byName = new Map([...reached].map((entry) => [entry.name, library.get(entry.name) ?? entry]));
  return [...new Set([...library.entries, ...byName.values()])].filter(({ name }) => byName.has(name));
}
