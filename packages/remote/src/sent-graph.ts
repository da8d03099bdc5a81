// What the cluster has of a graph, and what it lacks for a run.
import { createHash } from 'node:crypto';
import type { Graph, Operation } from '@tensorweave/graph-core';
import {
  encodeMessage,
  FunctionDef,
  type GraphDef,
  type MessageInit,
  NodeDef,
  type VersionDef,
} from '@tensorweave/protos';
import { TensorweaveError } from '@tensorweave/tensor';
import { portableGraphDef } from './portable.js';

/** Nodes and functions to send. */
export interface Extension {
  readonly graphDef: MessageInit<GraphDef>;
  /** Records that the cluster has taken them. */
  commit(): void;
}

const hash = (bytes: Uint8Array): string => createHash('sha256').update(bytes).digest('base64');
const nameOf = ({ signature }: FunctionDef): string => signature?.name ?? '';
const digestOfFunction = (fn: FunctionDef): string => hash(encodeMessage(FunctionDef, fn));

/** Declaring a shape changes no result, so it is not an edit. */
function digestOfNode(node: NodeDef): string {
  const attr = Object.entries(node.attr).filter(([name]) => !name.startsWith('_output_'));
  return hash(encodeMessage(NodeDef, { ...node, attr: Object.fromEntries(attr) }));
}

function checkUnchanged(what: string, sent: string | undefined, digest: () => string): void {
  if (sent === undefined || sent === digest()) return;
  throw new TensorweaveError(
    'FAILED_PRECONDITION',
    `${what} was edited after it was sent, and a graph on a cluster can only grow; connect a new session to run the edit`,
  );
}

/** The ops that must be on the same device, which TensorFlow looks for even if they do not run. */
function colocatedWith(op: Operation): Operation[] {
  const groups = op.getAttr('_class');
  if (!Array.isArray(groups)) return [];
  return groups.flatMap((group) => op.graph.findOperation(String(group).replace('loc:@', '')) ?? []);
}

export class SentGraph {
  /** Digests, by name. */
  readonly #nodes = new Map<string, string>();
  readonly #functions = new Map<string, string>();
  /** The graph's version when what was sent was last seen to be unchanged. */
  #checkedVersion = -1;
  /** An extension must have the versions of the first GraphDef, though an import may lower the graph's. */
  #versions: MessageInit<VersionDef> | undefined;

  constructor(private readonly graph: Graph) {}

  /** Whether these ops can run with no further request. */
  covers(ops: readonly Operation[]): boolean {
    return this.#checkedVersion === this.graph.version && ops.every(({ name }) => this.#nodes.has(name));
  }

  /** What these ops need that has not been sent. Others are left out, so that one that TensorFlow refuses stops no other. */
  extensionFor(ops: readonly Operation[]): Extension {
    const graphDef = portableGraphDef(this.graph);
    const library = graphDef.library?.function ?? [];
    this.#checkForEdits(graphDef.node, library);
    this.#versions ??= graphDef.versions ?? { producer: 0 };
    const wanted = this.#unsentAncestors(ops);
    const nodes = graphDef.node.filter(({ name }) => wanted.has(name));
    const functions = library.filter((fn) => !this.#functions.has(nameOf(fn)));
    return {
      graphDef: {
        node: nodes,
        library: { ...graphDef.library, function: functions },
        versions: this.#versions,
      },
      commit: () => {
        for (const node of nodes) this.#nodes.set(node.name, digestOfNode(node));
        for (const fn of functions) this.#functions.set(nameOf(fn), digestOfFunction(fn));
      },
    };
  }

  #checkForEdits(nodes: readonly NodeDef[], functions: readonly FunctionDef[]): void {
    if (this.#checkedVersion === this.graph.version) return;
    for (const node of nodes)
      checkUnchanged(`${node.op} "${node.name}"`, this.#nodes.get(node.name), () => digestOfNode(node));
    for (const fn of functions)
      checkUnchanged(`function "${nameOf(fn)}"`, this.#functions.get(nameOf(fn)), () => digestOfFunction(fn));
    this.#checkedVersion = this.graph.version;
  }

  #unsentAncestors(ops: readonly Operation[]): Set<string> {
    const isUnsent = ({ name }: Operation): boolean => !this.#nodes.has(name);
    const found = new Set(ops.filter(isUnsent));
    for (const op of found) {
      const needed = op.inputs.map((input) => input.op).concat(op.controlInputs, colocatedWith(op));
      for (const other of needed.filter(isUnsent)) found.add(other);
    }
    return new Set([...found].map(({ name }) => name));
  }
}
