// Reads the shards of a TensorFlow.js model, several at a time and straight into their tensors.
// A group's shards are one stream of bytes, cut anywhere, and the manifest does not say where.
import { dataLoss, listNames } from '../errors.js';
import { isWebPage, refusePointer } from '../formats/foreign.js';
import type { FileReader, Files } from '../sources/files.js';

/** As many as a browser sends to one HTTP/1.1 host. */
const MAX_OPEN_SHARDS = 6;

/** An array that the next bytes of the stream fill, and the weight that it belongs to. */
export interface Target {
  readonly weight: string;
  readonly bytes: Uint8Array;
}

export interface ShardGroup {
  readonly paths: readonly string[];
  readonly targets: Iterator<Target>;
  /** Whether a target is known before the earlier ones are filled. It is not where a length is read first. */
  readonly hasFixedLayout: boolean;
}

class GroupReader {
  /** What is left of the target that the last shard ended in. */
  #rest: Target | undefined;
  /** Settles when the shards that were begun have claimed their bytes, which tells where the next one starts. */
  #claimed: Promise<void> = Promise.resolve();
  #page: string | undefined;

  constructor(
    private readonly group: ShardGroup,
    private readonly files: Files,
  ) {}

  /** Call it for each shard, in order. If one fails, so do those that wait for it. */
  read(path: string): Promise<void> {
    const earlier = this.#claimed;
    let onClaimed = (): void => {};
    const claimed = new Promise<void>((resolve) => {
      onClaimed = resolve;
    });
    const reading = this.files
      .with(path, (file) => this.#readShard(file, earlier, onClaimed))
      .then((isFound) => {
        if (!isFound) throw this.files.missing(path);
      });
    this.#claimed = Promise.race([claimed, reading]);
    // The caller hears of a failure through `reading`.
    this.#claimed.catch(() => {});
    return reading;
  }

  checkComplete(): void {
    const unfilled = this.#next();
    if (unfilled) throw this.#wrongSize(`are truncated: they end within "${unfilled.weight}"`);
  }

  async #readShard(file: FileReader, earlier: Promise<void>, onClaimed: () => void): Promise<true> {
    const head = await file.head();
    refusePointer(file.name, head);
    await earlier;
    if (isWebPage(head)) this.#page ??= file.name;
    if (!this.group.hasFixedLayout || file.size === undefined) {
      await this.#readInTurn(file);
      return true;
    }
    const parts = this.#claim(file.size);
    onClaimed();
    let position = 0;
    for (const part of parts) {
      await file.fill(position, part);
      position += part.length;
    }
    return true;
  }

  #next(): Target | undefined {
    while (!this.#rest?.bytes.length) {
      this.#rest = this.group.targets.next().value;
      if (!this.#rest) break;
    }
    return this.#rest;
  }

  #advance({ weight, bytes }: Target, count: number): void {
    this.#rest = { weight, bytes: bytes.subarray(count) };
  }

  #claim(size: number): Uint8Array[] {
    const parts: Uint8Array[] = [];
    for (let left = size; left > 0; ) {
      const target = this.#next();
      if (!target) throw this.#tooLong();
      const count = Math.min(left, target.bytes.length);
      parts.push(target.bytes.subarray(0, count));
      this.#advance(target, count);
      left -= count;
    }
    return parts;
  }

  async #readInTurn(file: FileReader): Promise<void> {
    let position = 0;
    for (let target = this.#next(); target; target = this.#next()) {
      const count = await file.readUpTo(position, target.bytes);
      this.#advance(target, count);
      if (count < target.bytes.length) return;
      position += count;
    }
    if ((await file.readUpTo(position, new Uint8Array(1))) > 0) throw this.#tooLong();
  }

  #tooLong(): Error {
    return this.#wrongSize(
      'are longer than "weightsManifest" says, so they are not those of this model.json',
    );
  }

  #wrongSize(problem: string): Error {
    if (this.#page) return dataLoss(`${this.#page} is a web page, not weights: its server may lack the file`);
    return dataLoss(
      `the weights in ${listNames(this.group.paths.map((path) => this.files.nameOf(path)))} ${problem}`,
    );
  }
}

/** Fills every target, and refuses a group whose shards have fewer or more bytes than its targets. */
export async function readShards(groups: readonly ShardGroup[], files: Files): Promise<void> {
  const readers = groups.map((group) => new GroupReader(group, files));
  const queue = groups.flatMap(({ paths }, i) => paths.map((path) => () => readers[i].read(path))).values();
  const drain = async (): Promise<void> => {
    for (const read of queue) await read();
  };
  await Promise.all(Array.from({ length: MAX_OPEN_SHARDS }, drain));
  for (const reader of readers) reader.checkComplete();
}
