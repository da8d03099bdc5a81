// The options of a load.
import type { GraphOptions } from '@tensorweave/graph-core';
import type { CustomLayers } from '@tensorweave/keras';
import type { RuntimeOptions } from '@tensorweave/runtime';
import type { Format } from '../formats/format.js';
import type { ReadOptions } from '../sources/files.js';

export interface GraphLoadOptions extends GraphOptions {
  /** Chooses among a SavedModel's graphs. Default: the only one, or the one tagged `serve`. */
  readonly tags?: readonly string[] | string;
  /** Whether the shapes recorded in the file count as declared. Default: true. */
  readonly useOutputShapes?: boolean;
  /** Formats of your own, which are tried before the standard ones. */
  readonly formats?: readonly Format[];
  /** For a Keras model: its custom layers and Lambdas, by class or by name. */
  readonly layers?: CustomLayers;
}

export interface LoadOptions extends ReadOptions, GraphLoadOptions, RuntimeOptions {
  /** Reads an asset even if a symbolic link or a redirect leads from it out of the model's folder. */
  readonly followAssetLinks?: boolean;
  /** The time limit for restoring the model, and again for initializing it. Default: a minute. `signal` bounds the reading. */
  readonly timeoutMs?: number;
}
