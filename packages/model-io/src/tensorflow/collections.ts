// TensorFlow 1's variables, which the collections describe and a checkpoint holds under their names.
import type { VariableResource } from '@tensorweave/kernels';
import { int64ToNumber, type MetaGraphDef, VariableDef } from '@tensorweave/protos';
import { invalidArgument, isFloating, type Tensor } from '@tensorweave/tensor';
import type { BundleItem } from '../checkpoint/bundle-writer.js';
import { cutSlice } from '../checkpoint/slices.js';
import { decode } from '../formats/messages.js';
import type { NamedResource, Resources } from '../model/variables.js';

function variableDefs({ collectionDef }: MetaGraphDef, collection: string): Map<string, VariableDef> {
  const defs = collectionDef[collection]?.bytesList?.value.map((bytes) =>
    decode(VariableDef, bytes, `collection "${collection}"`),
  );
  return new Map(defs?.map((def) => [def.variableName.replace(/:0$/, ''), def]));
}

/** Where TensorFlow's default saver keeps each variable. */
function locations(
  def: MetaGraphDef,
  resources: Resources,
): (Pick<BundleItem, 'name' | 'partOf'> & { resource: VariableResource })[] {
  const defs = variableDefs(def, 'variables');
  return [...resources].map(([{ name }, resource]) => {
    const part = defs.get(name)?.saveSliceInfoDef;
    if (!part) return { resource, name };
    const [dims, starts, lengths] = [part.fullShape, part.varOffset, part.varShape].map((list) =>
      list.map(int64ToNumber),
    );
    return {
      resource,
      name: part.fullName,
      partOf: { dims, slice: starts.map((start, axis) => ({ start, length: lengths[axis] })) },
    };
  });
}

export function restoreByName(
  def: MetaGraphDef,
  resources: Resources,
  checkpoint: ReadonlyMap<string, Tensor>,
): void {
  for (const { resource, name, partOf } of locations(def, resources)) {
    const stored = checkpoint.get(name);
    if (stored && stored.dtype !== resource.dtype) {
      throw invalidArgument(
        `variable "${name}" is ${resource.dtype}, and the checkpoint has ${stored.dtype}`,
      );
    }
    if (stored) resource.value = partOf ? cutSlice(stored, partOf.slice) : stored;
  }
}

export function saveByName(def: MetaGraphDef, resources: Resources): BundleItem[] {
  return locations(def, resources).flatMap(({ resource, name, partOf }) =>
    resource.value ? { name, value: resource.value, partOf } : [],
  );
}

export function listByCollections(def: MetaGraphDef, resources: Resources): NamedResource[] {
  const trainable = variableDefs(def, 'trainable_variables');
  const saysNothing = trainable.size === 0 && variableDefs(def, 'variables').size === 0;
  return [...resources].map(([{ name }, resource]) => ({
    resource,
    name,
    trainable: saysNothing ? isFloating(resource.dtype) : trainable.has(name),
  }));
}
