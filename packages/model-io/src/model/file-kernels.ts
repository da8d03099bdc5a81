// The ops that touch files. They see only what was loaded with the model, and none of them writes.
import type { Kernel, KernelRegistry, KernelTable } from '@tensorweave/kernels';
import {
  type DType,
  decodeUtf8,
  encodeUtf8,
  formatDims,
  invalidArgument,
  sameDims,
  Tensor,
} from '@tensorweave/tensor';
import type { BundleItem } from '../checkpoint/bundle-writer.js';
import { cutSlice, parseShapeAndSlice } from '../checkpoint/slices.js';
import { shardSuffix } from '../checkpoint/store.js';
import { listNames, notFound, permissionDenied } from '../errors.js';
import { VARIABLES_PREFIX } from '../names.js';
import { confine } from '../sources/folder.js';

/** All that a model's ops can reach. */
export class ModelStore {
  /** By path within the model's folder. */
  readonly assets = new Map<string, Uint8Array>();
  /** Set only while the model is being restored. */
  checkpoint: ReadonlyMap<string, Tensor> | undefined;
  /** Set only while the model is being saved: it collects what the saver ops are given. */
  saved: BundleItem[] | undefined;

  asset(filename: Tensor): Uint8Array {
    const path = confine(textOf(filename));
    const content = this.assets.get(path);
    if (content) return content;
    throw notFound(
      `the model has no asset "${path}", and can read no other file; its assets are ${listNames(this.assets.keys())}`,
    );
  }

  restore(prefix: Tensor, name: string, shapeAndSlice: string, dtype: DType): Tensor {
    if (!this.checkpoint || confine(textOf(prefix)) !== VARIABLES_PREFIX) {
      throw permissionDenied(
        'a model reads only its own checkpoint, and only as it loads; use restoreCheckpoint()',
      );
    }
    const whole = this.checkpoint.get(name);
    if (!whole) throw notFound(`the checkpoint has no tensor "${name}"`);
    if (whole.dtype !== dtype)
      throw invalidArgument(`expected "${name}" to be ${dtype}, and the checkpoint has ${whole.dtype}`);
    if (shapeAndSlice === '') return whole;
    const { dims, slice } = parseShapeAndSlice(shapeAndSlice);
    if (sameDims(dims, whole.dims)) return cutSlice(whole, slice);
    throw invalidArgument(
      `expected "${name}" to have shape ${formatDims(dims)}, and the checkpoint has ${whole.shape}`,
    );
  }

  save(names: Tensor, shapesAndSlices: Tensor | undefined, values: readonly Tensor[]): Tensor[] {
    const saved = this.whileSaving();
    const slices = shapesAndSlices && textsOf(shapesAndSlices, values.length);
    for (const [i, name] of textsOf(names, values.length).entries()) {
      saved.push({ name, value: values[i], partOf: slices?.[i] ? parseShapeAndSlice(slices[i]) : undefined });
    }
    return [];
  }

  whileSaving(): BundleItem[] {
    return this.saved ?? refuseWriting();
  }
}

function refuseWriting(): never {
  throw permissionDenied('a model may not write files; use saveModel() or saveCheckpoint()');
}

function textsOf(strings: Tensor, count: number): string[] {
  if (strings.size !== count) throw invalidArgument(`expected ${count} strings, got shape ${strings.shape}`);
  return (strings.values as Uint8Array[]).map(decodeUtf8);
}

export const textOf = (string: Tensor): string => textsOf(string, 1)[0];
const stringScalar = (bytes: Uint8Array): Tensor => new Tensor('string', [], [bytes]);

export function fileKernels(store: ModelStore): KernelTable {
  return {
    ReadFile: ([filename]) => stringScalar(store.asset(filename)),

    Restore: ([prefix, name], { dt }) => store.restore(prefix, textOf(name), '', dt),
    RestoreSlice: ([prefix, name, slice], { dt }) => store.restore(prefix, textOf(name), textOf(slice), dt),
    RestoreV2([prefix, names, shapesAndSlices], { dtypes }) {
      const slices = textsOf(shapesAndSlices, dtypes.length);
      return textsOf(names, dtypes.length).map((name, i) =>
        store.restore(prefix, name, slices[i], dtypes[i]),
      );
    },

    Save: ([, names, ...values]) => store.save(names, undefined, values),
    SaveSlices: ([, names, slices, ...values]) => store.save(names, slices, values),
    SaveV2: ([, names, slices, ...values]) => store.save(names, slices, values),
    MergeV2Checkpoints() {
      store.whileSaving();
      return [];
    },
    ShardedFilename: ([base, shard, count]) =>
      stringScalar(encodeUtf8(`${textOf(base)}-${shardSuffix(Number(shard.item()), Number(count.item()))}`)),
    ShardedFilespec: ([base, count]) =>
      stringScalar(encodeUtf8(`${textOf(base)}-?????-of-${String(count.item()).padStart(5, '0')}`)),
    WriteFile: refuseWriting,
  };
}

/** Registers those of the table's kernels whose ops have none yet. */
export function addKernels(kernels: KernelRegistry, table: KernelTable): void {
  for (const [op, kernel] of Object.entries(table))
    if (!kernels.has(op)) kernels.register(op, kernel as Kernel);
}
