// A local variable or table on a pool. Its content is with the worker that last changed it, or else here.
import { VariableResource } from '@tensorweave/kernels';
import type { Tensor } from '@tensorweave/tensor';
import { Mirror, stateOf } from '@tensorweave/unified-api';
import { Resident } from './resident.js';
import type { Scheduler } from './scheduler.js';
import type { Thread } from './thread.js';
import type { PortableState } from './worker/store.js';

export class PooledMirror extends Mirror {
  readonly resident: Resident;
  /** Rises with each change, here or on a worker. */
  version = 0;
  /** What a worker that lacks it is sent. Undefined while a worker owns it, and before it is initialized. */
  #content: readonly Tensor[] | undefined;
  /** Whether calls have changed it since the last pull. */
  #isAhead = false;

  constructor(
    private readonly scheduler: Scheduler,
    resource: object,
  ) {
    super(stateOf(resource, 'to a worker'));
    this.resident = new Resident(
      scheduler,
      `"${this.state.resource.name}"`,
      'Assign to it, or restore a checkpoint',
    );
  }

  /** A local assignment takes its turn too, so that the calls made before it do not see it. */
  noteAssignment(): void {
    if (!this.isStale) return;
    const content = this.push();
    this.scheduler.order.run([this], 'writes', async () => {
      this.version++;
      this.#isAhead = false;
      this.collected(content);
    });
  }

  changedOn(thread: Thread): void {
    this.resident.changedOn(thread);
    thread.holds.set(this.resident.id, ++this.version);
    this.#content = undefined;
    this.#isAhead = true;
  }

  collected(content: readonly Tensor[]): void {
    this.resident.disown();
    this.#content = content;
  }

  /** Hands what was collected to the end of a pull, if it is news. */
  deliver(endPull: (content: readonly Tensor[]) => void): void {
    if (this.#isAhead && this.#content) endPull(this.#content);
    this.#isAhead = false;
  }

  portable(): PortableState {
    const [{ resource }, { id }, content] = [this.state, this.resident, this.#content];
    const { name } = resource;
    if (resource instanceof VariableResource)
      return { id, name, content, variable: { dtype: resource.dtype, shape: resource.shape } };
    const { keyDType, valueDType, valueDims, isMutable } = resource;
    return { id, name, content, table: { keyDType, valueDType, valueDims, isMutable } };
  }
}
