// Loads and saves TensorFlow's models and checkpoints, and NumPy's arrays.
export type { CustomLayer, CustomLayers } from '@tensorweave/keras';
export { type Checkpoint, type CheckpointEntry, loadCheckpoint } from './checkpoint/checkpoint.js';
export type {
  Format,
  FormatContext,
  ImportedModel,
  ImportedSignature,
  ImportedVariable,
  ModelFile,
  ModelFormat,
} from './formats/format.js';
export { type FreezeOptions, type FrozenModel, freeze } from './freeze/freeze.js';
export { type DecodeImageOptions, decodeImage } from './images/decode-image.js';
export { type FromPixelsOptions, fromPixels, type PixelData, toPixels } from './images/image-data.js';
/** @internal */
export * from './internal.js';
export type { ModelDescription } from './model/description.js';
export type { ModelRunOptions } from './model/instance.js';
export { Model } from './model/model.js';
export type { GraphLoadOptions, LoadOptions } from './model/options.js';
export type { AsyncModel, AsyncSession, AsyncSignature, Place } from './model/place.js';
export type { RaggedValue, Signature, SignatureInput, SparseValue } from './model/signature.js';
export type { SignatureSpec, ValueSpec } from './model/signature-spec.js';
export { inspectModel, loadGraph, loadModel } from './model/standard-load.js';
export { decodeNpy, decodeNpz, loadNpy, loadNpz, saveNpy, saveNpz } from './numpy/files.js';
export { encodeNpy } from './numpy/npy.js';
export { encodeNpz, type NamedTensors, type NpzOptions } from './numpy/npz.js';
export { type Kwargs, kwargs } from './objects/kwargs.js';
export type { Asset, Table } from './objects/resources.js';
export type { LoadedFunction, LoadedMember, LoadedObject } from './objects/types.js';
export { encodeModel, saveModel, type TracedModel } from './save/save-model.js';
export type { SlotOwner } from './save/state.js';
export { type RestoreOptions, restoreCheckpoint, saveCheckpoint } from './save/training-state.js';
export type { Progress, ReadOptions } from './sources/files.js';
export type { Source } from './sources/locate.js';
export type { FileContent, FileSet } from './sources/memory.js';
export type { ModelArtifacts } from './tfjs/artifacts.js';
