// Builds a graph from a Keras model: open its container, and pass that to `buildModel`.
export { type BuildOptions, buildModel, type KerasGraph, type KerasVariable, possibleOps } from './build.js';
export { type ArchiveFiles, openArchive } from './containers/archive.js';
export type { SavedKerasModel } from './containers/container.js';
export { openH5 } from './containers/h5.js';
export { openLayersModel } from './containers/layers-model.js';
export type { CustomLayer, CustomLayers } from './custom.js';
export type { KerasLayer, KerasModule, ModelState } from './module.js';
