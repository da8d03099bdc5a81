// Keeps the order of calls that share state, as a fair readers-writer lock on each piece of it would.

interface Turns {
  /** The latest call that writes, until it ends. */
  writer: Promise<void> | undefined;
  /** The calls since that only read, until each ends. */
  readers: Set<Promise<void>>;
}

export class CallOrder {
  readonly #turns = new WeakMap<object, Turns>();

  /**
   * Starts `work` once the earlier calls on any of `state` have ended, however they did; at once if there are none.
   * Readers do not wait for each other. A place that runs one call at a time passes itself, as written.
   */
  async run<Result>(
    state: readonly object[],
    access: 'reads' | 'writes',
    work: () => Promise<Result>,
  ): Promise<Result> {
    let end!: () => void;
    const ended = new Promise<void>((resolve) => {
      end = resolve;
    });
    const all = [...new Set(state)].map((piece) => this.#turnsOf(piece));
    const earlier = new Set<Promise<void>>();
    for (const turns of all) {
      if (turns.writer) earlier.add(turns.writer);
      if (access === 'reads') turns.readers.add(ended);
      else {
        for (const reader of turns.readers) earlier.add(reader);
        turns.readers.clear();
        turns.writer = ended;
      }
    }
    try {
      if (earlier.size > 0) await Promise.all(earlier);
      return await work();
    } finally {
      for (const turns of all) {
        turns.readers.delete(ended);
        if (turns.writer === ended) turns.writer = undefined;
      }
      end();
    }
  }

  #turnsOf(piece: object): Turns {
    const turns = this.#turns.get(piece) ?? { writer: undefined, readers: new Set() };
    this.#turns.set(piece, turns);
    return turns;
  }
}
