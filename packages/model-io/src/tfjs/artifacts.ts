// TensorFlow.js's form of a model in memory, as the files that it stands for.
import { invalidArgument } from '@tensorweave/tensor';
import type { FileContent, FileSet } from '../sources/memory.js';

/** What TensorFlow.js's `IOHandler`s load and save. Its other members, such as `signature`, are read too. */
export interface ModelArtifacts {
  readonly modelTopology?: object;
  readonly weightSpecs?: readonly object[];
  readonly weightData?: FileContent | readonly FileContent[];
}

export const isModelArtifacts = (source: object): source is ModelArtifacts =>
  'modelTopology' in source || 'weightSpecs' in source;

export function filesOf({ weightSpecs, weightData, ...json }: ModelArtifacts): FileSet {
  if (weightSpecs?.length && !weightData)
    throw invalidArgument('the artifacts have weightSpecs but no weightData');
  const shards = new Map([weightData ?? []].flat().map((shard, i) => [`weightData[${i}]`, shard]));
  const manifest = weightSpecs && { weightsManifest: [{ paths: [...shards.keys()], weights: weightSpecs }] };
  return { 'model.json': JSON.stringify({ ...json, ...manifest }), ...Object.fromEntries(shards) };
}
