// Loads a model into registries that hold only its own op families.
import { BareGraph } from '@tensorweave/graph-core';
import { KernelRegistry } from '@tensorweave/kernels';
import {
  type Frontend,
  type LoadOptions,
  loadModelWith,
  type Model,
  type Source,
  type Toolkit,
} from '@tensorweave/model-io';
import { OpRegistry, type Registry } from '@tensorweave/op-defs';
import { BareSession, currentConfiguration, type EngineFactory, evaluatorWith } from '@tensorweave/runtime';
import { BareShapeRegistry } from '@tensorweave/shape-registry';
import { isTensor, type TensorValue, TensorweaveError, tensor } from '@tensorweave/tensor';
import type { Variable } from '@tensorweave/unified-api';
import { loadFamiliesOf } from './families.js';
import { SlimVariable } from './variable.js';

/** A `Model` that can only be run. It takes and gives a ragged tensor as `{ values, rowSplits }`. */
export interface SlimModel
  extends Pick<
    Model,
    | 'format'
    | 'tags'
    | 'tensorflowVersion'
    | 'graph'
    | 'signatureSpecs'
    | 'signatures'
    | 'run'
    | 'missingOps'
    | 'dispose'
    | typeof Symbol.dispose
  > {
  readonly variables: readonly SlimVariable[];
  /** Throws `NOT_FOUND` if no variable has this name. */
  getVariable(name: string): SlimVariable;
}

const frontend: Frontend = {
  toTensor: (value, dtype) => (isTensor(value) ? value : tensor(value as TensorValue, { dtype })),
  isRagged: () => false,
  createRagged: (values, rowSplits) => ({ values, rowSplits }),
  // A model that only runs does no more with its variables than list them.
  createVariable: (resource, info) => new SlimVariable(resource, info) as unknown as Variable,
};

/** A chunk that cannot be fetched would otherwise look like a fault of the model. */
function unavailable(cause: unknown): never {
  throw new TensorweaveError('UNAVAILABLE', `cannot fetch the code that the model needs: ${cause}`, {
    cause,
  });
}

/** The entries of a table for the ops that the user's own registry has none for. */
function lackedBy<Table extends object>(own: Registry<unknown> | undefined, table: Table): Table {
  return own ? (Object.fromEntries(Object.entries(table).filter(([op]) => !own.has(op))) as Table) : table;
}

/** Most pages have no shared memory, and so no use for the pool's 2 kB. One that asks for threads there gets its warning. */
function loadEngine(threads: number | undefined): Promise<{ wasm: EngineFactory }> {
  const isAlone = threads === undefined ? typeof SharedArrayBuffer === 'undefined' : threads === 1;
  return isAlone ? import('./one-thread-engine.js') : import('./engine.js');
}

function toolkitFor({
  backend = currentConfiguration().backend,
  threads = currentConfiguration().threads,
}: LoadOptions): Toolkit {
  const loadingEngine = backend === 'wasm' ? loadEngine(threads) : undefined;
  // It starts before the model is found. If it fails, `prepareOps` says so.
  loadingEngine?.catch(() => {});
  const loaded = { signatures: {}, shapes: {} };
  let engine: EngineFactory | undefined;
  const kernels = new KernelRegistry();

  return {
    kernels,
    loadFrontend: async () => frontend,
    async prepareOps(ops, store) {
      const readsVocabulary = [...ops].some((op) => op.startsWith('InitializeTableFromTextFile'));
      const [families, chunk, vocabulary] = await Promise.all([
        loadFamiliesOf(ops),
        loadingEngine,
        readsVocabulary ? import('./vocabulary.js') : undefined,
      ]).catch(unavailable);
      Object.assign(loaded.signatures, families.signatures);
      Object.assign(loaded.shapes, families.shapes);
      engine = chunk?.wasm;
      return { ...families.kernels, ...vocabulary?.vocabularyKernels(store) };
    },
    createGraph({ ops, shapes, ...options }, modelKernels) {
      const graph = new BareGraph({
        ...options,
        ops: new OpRegistry(lackedBy(ops, loaded.signatures), ops),
        shapes: new BareShapeRegistry(lackedBy(shapes, loaded.shapes), shapes),
      });
      graph.plugins.evaluator = evaluatorWith(modelKernels);
      return graph;
    },
    createSession: (graph, options) =>
      new BareSession(graph, { ...options, backend: options.backend ?? backend }, { kernels, engine }),
  };
}

/**
 * Loads what `tensorweave`'s `loadModel` does, and fetches the op families and the back end that the model needs
 * while its weights arrive. The options `ops`, `shapes` and `kernels` add to those families.
 *
 * @example const model = await loadModel('/models/digits/'); model.signatures.serving_default({ image });
 */
export async function loadModel(source: Source, options: LoadOptions = {}): Promise<SlimModel> {
  return (await loadModelWith(toolkitFor(options), source, options)) as unknown as SlimModel;
}
