// What workers hold for the user: a model, a session, a function or a variable. Any worker may have a replica, until a
// call changes one. That worker is then the owner, and its copy is the only one.
import { TensorweaveError } from '@tensorweave/tensor';
import type { Scheduler } from './scheduler.js';
import type { Thread } from './thread.js';

export class Resident {
  readonly id: number;
  #owner: Thread | undefined;

  /** `name` and `remedy` are for the error that says that its state is lost. */
  constructor(
    private readonly scheduler: Scheduler,
    private readonly name: string,
    private readonly remedy: string,
  ) {
    this.id = scheduler.register(this);
  }

  /** Throws if the owner has ended: going on from a replica would silently undo the changes. */
  get owner(): Thread | undefined {
    const cause = this.#owner?.ending;
    if (!cause) return this.#owner;
    this.scheduler.checkOpen();
    throw new TensorweaveError(
      'ABORTED',
      `what calls had changed of ${this.name} is lost, because ${cause.message}. ${this.remedy}`,
      { cause },
    );
  }

  changedOn(thread: Thread): void {
    if (this.#owner === thread) return;
    this.#owner = thread;
    thread.owns.add(this.id);
    this.scheduler.drop(this.id, thread);
  }

  /** For when the pool's own thread has the state again. */
  disown(): void {
    this.#owner?.owns.delete(this.id);
    this.#owner = undefined;
  }

  /** Its owner; with none, a thread that has it already, if one is idle. */
  choose(idle: readonly Thread[]): Thread | undefined {
    const { owner } = this;
    return owner
      ? idle.find((thread) => thread === owner)
      : (idle.find(({ holds }) => holds.has(this.id)) ?? idle[0]);
  }
}
