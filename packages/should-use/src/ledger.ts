// Keeps the records of values not yet used, and decides when each one is reported.
import { type Evidence, report } from './reporter.js';
import { openScopes, type Scope } from './scopes.js';

/** Records that belong to no scope: reported when their wrapper is collected, or else at exit. */
const unscoped = new Set<Evidence>();
let collector: FinalizationRegistry<Evidence> | undefined;

/** The duty to use one wrapper. It never refers to that wrapper. */
export class Obligation {
  readonly evidence: Evidence;
  readonly #ledger: Set<Evidence>;

  constructor(wrapper: object, evidence: Evidence, scope: Scope | undefined) {
    let owner = scope;
    while (owner?.state === 'returned') owner = owner.parent;
    this.evidence = evidence;
    this.#ledger = owner?.unused ?? unscoped;
    if (owner?.state !== 'threw') this.#ledger.add(evidence);
    collector ??= startCollecting();
    if (!owner) collector.register(wrapper, evidence, evidence);
  }

  isOwedTo(scope: Scope): boolean {
    return scope.unused.has(this.evidence);
  }

  /** Drops the record. Returns false if it had been reported or forgiven already. */
  release(): boolean {
    if (this.#ledger === unscoped) collector?.unregister(this.evidence);
    return this.#ledger.delete(this.evidence);
  }
}

function startCollecting(): FinalizationRegistry<Evidence> {
  globalThis.process?.on?.('exit', reportRemaining);
  return new FinalizationRegistry((evidence) => {
    if (unscoped.delete(evidence)) report(evidence, false);
  });
}

/** A scope that is still open at exit will never end, so its records are due too. */
function reportRemaining(): void {
  for (const ledger of [unscoped, ...openScopes().map((scope) => scope.unused)]) {
    for (const evidence of ledger) {
      ledger.delete(evidence);
      report(evidence, true);
    }
  }
}
