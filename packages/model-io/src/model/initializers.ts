// Runs the ops that set a model up. One that lacks a kernel waits, so that it fails only the calls that need it.
import type { Graph, Operation } from '@tensorweave/graph-core';
import type { KernelRegistry } from '@tensorweave/kernels';
import type { MetaGraphDef } from '@tensorweave/protos';
import { findMissingOps, type Session } from '@tensorweave/runtime';
import { isTensorweaveError, type Tensor } from '@tensorweave/tensor';
import { INIT_SIGNATURE, MAIN_OP_COLLECTION } from '../names.js';
import { ancestorsOf, isResourceOp } from './walk.js';

export function operationNamed(graph: Graph, name: string): Operation {
  return graph.getOperation(name.replace(/^\^|:\d+$/g, ''));
}

/** The ops to run once the variables are restored, from the first place in which the model names any. */
export function initOps({ signatureDef, collectionDef }: MetaGraphDef, graph: Graph): Operation[] {
  const main = signatureDef[INIT_SIGNATURE]?.outputs[INIT_SIGNATURE]?.name;
  if (main) return [operationNamed(graph, main)];
  for (const collection of [MAIN_OP_COLLECTION, 'legacy_init_op', 'table_initializer']) {
    const names = collectionDef[collection]?.nodeList?.value;
    if (names?.length) return names.map((name) => operationNamed(graph, name));
  }
  // A frozen graph has no collections. This is the name that `tables_initializer()` gives its op.
  const tables = graph.findOperation('init_all_tables');
  return tables ? [tables] : [];
}

/** The ops that these stand for, with each NoOp replaced by what it waits for. */
function ungrouped(ops: readonly Operation[]): Operation[] {
  const all = new Set(ops);
  for (const op of all) if (op.type === 'NoOp') for (const other of op.controlInputs) all.add(other);
  return [...all].filter(({ type }) => type !== 'NoOp');
}

export class Initializers {
  all: readonly Operation[] = [];
  /** The ops that have yet to run. */
  waiting: Operation[] = [];
  #kernelsVersion = -1;

  constructor(
    private readonly session: Session,
    private readonly kernels: KernelRegistry,
    private readonly feeds: ReadonlyMap<string, Tensor>,
    private readonly timeoutMs: number,
  ) {}

  start(ops: readonly Operation[]): void {
    this.all = ops;
    const targets = ungrouped(ops);
    try {
      this.#run(targets);
    } catch (error) {
      // Missing kernels are reported before anything runs.
      if (
        !isTensorweaveError(error) ||
        error.code !== 'UNIMPLEMENTED' ||
        this.#missingIn(targets).length === 0
      )
        throw error;
      this.waiting = targets;
      this.resume();
    }
  }

  /** Runs those for which kernels have been registered since. */
  resume(): void {
    if (this.#kernelsVersion === this.kernels.version) return;
    const ready = new Set(this.waiting.filter((op) => this.#missingIn([op]).length === 0));
    this.#run([...ready]);
    this.waiting = this.waiting.filter((op) => !ready.has(op));
    this.#kernelsVersion = this.kernels.version;
  }

  /** The ops whose absence leaves a table or variable that `results` need without its content. */
  missingFor(results: readonly Operation[]): string[] {
    const needed = ancestorsOf(results);
    const setsUpNeeded = (op: Operation): boolean =>
      [...ancestorsOf([op])].some((other) => isResourceOp(other) && needed.has(other));
    return this.#missingIn(this.waiting.filter(setsUpNeeded));
  }

  #missingIn(targets: readonly Operation[]): string[] {
    return findMissingOps(this.session.graph, { feeds: [...this.feeds.keys()], targets }, this.kernels);
  }

  #run(targets: readonly Operation[]): void {
    if (targets.length === 0) return;
    const initialize = this.session.makeCallable({ feeds: [...this.feeds.keys()], targets });
    initialize([...this.feeds.values()], { timeoutMs: this.timeoutMs });
  }
}
