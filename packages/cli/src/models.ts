// Opens the model that a command names, and finds its graphs and signatures.
import { type Kernel, type KernelRegistry, printKernels, standardKernels } from '@tensorweave/kernels';
import {
  inspectModel,
  type LoadOptions,
  loadModel,
  type Model,
  type ModelDescription,
  type SignatureSpec,
} from '@tensorweave/model-io';
import { invalidArgument, isTensorweaveError, type TensorweaveError } from '@tensorweave/tensor';
import { notFound } from './errors.js';
import { listNames } from './format.js';
import { importNative } from './optional-peers.js';
import type { CommonOptions, EngineOptions } from './options.js';
import type { Terminal } from './terminal.js';

const DEFAULT_SIGNATURE = 'serving_default';

function progressOn(terminal: Terminal): LoadOptions {
  return { onProgress: ({ file, loaded }) => terminal.progress(`${(loaded / 1e6).toFixed(1)} MB  ${file}`) };
}

/** What a model prints is not a result, and may hold escape codes: it goes to stderr, made inert. */
function kernelsPrintingOn(terminal: Terminal): KernelRegistry {
  const kernels = standardKernels.extend();
  for (const [op, kernel] of Object.entries(printKernels((line) => terminal.relay(`${line}\n`))))
    kernels.register(op, kernel as Kernel, { replace: true });
  return kernels;
}

/** Every graph of a model, without the values of its variables. */
export function inspect(source: string, terminal: Terminal): Promise<ModelDescription[]> {
  return inspectModel(source, progressOn(terminal));
}

/** A GPU is a place, which takes calls of a model that was loaded as usual. */
async function engineOf(backend: EngineOptions['backend']): Promise<LoadOptions['backend']> {
  if (backend === 'native') return (await importNative()).native;
  return backend === 'webgpu' ? undefined : backend;
}

export async function load(
  source: string,
  { tag_set, followAssetLinks, backend, threads }: CommonOptions & EngineOptions,
  terminal: Terminal,
): Promise<Model> {
  const kernels = kernelsPrintingOn(terminal);
  return loadModel(source, {
    ...progressOn(terminal),
    tags: tag_set,
    followAssetLinks,
    backend: await engineOf(backend),
    threads,
    kernels,
  });
}

/** The result, or the error if it is one of ours: for commands that report a fault and go on. */
export async function attempt<Result>(
  step: () => Result | Promise<Result>,
): Promise<Result | TensorweaveError> {
  try {
    return await step();
  } catch (error) {
    if (isTensorweaveError(error)) return error;
    throw error;
  }
}

export const tagSetName = (tags: readonly string[]): string => [...new Set(tags)].sort().join(',');

/** The graph with these tags; by default the only one, or else the one for serving. */
export function chooseGraph<Tagged extends { readonly tags: readonly string[] }>(
  graphs: readonly Tagged[],
  tags: readonly string[] | undefined,
): Tagged {
  const tagged = (wanted: readonly string[]): Tagged | undefined =>
    graphs.find((graph) => tagSetName(graph.tags) === tagSetName(wanted));
  const hasNoChoice = graphs.length === 1 && (!tags || graphs[0].tags.length === 0);
  const chosen = hasNoChoice ? graphs[0] : tags ? tagged(tags) : (tagged(['serve']) ?? tagged([]));
  if (chosen) return chosen;
  const choices = listNames(graphs.map((graph) => tagSetName(graph.tags)));
  throw notFound(
    `the model has no tag set "${tagSetName(tags ?? ['serve'])}"; choose one with --tags: ${choices}`,
  );
}

export function noSuchSignature(name: string, names: readonly string[]): TensorweaveError {
  return notFound(`the model has no signature "${name}"; it has ${listNames(names)}`);
}

/** The named signature, or else all of them with the default first. */
export function signaturesOf({ signatureSpecs }: ModelDescription, name?: string): SignatureSpec[] {
  if (name === undefined) {
    const rank = (spec: SignatureSpec): number => (spec.name === DEFAULT_SIGNATURE ? 0 : 1);
    return Object.values(signatureSpecs).sort((a, b) => rank(a) - rank(b));
  }
  if (!Object.hasOwn(signatureSpecs, name)) throw noSuchSignature(name, Object.keys(signatureSpecs));
  return [signatureSpecs[name]];
}

/** The named signature; by default `serving_default`, or the only one. */
export function chooseSignature(model: ModelDescription, name: string | undefined): SignatureSpec {
  const specs = signaturesOf(model, name);
  if (specs.length === 1 || specs[0]?.name === DEFAULT_SIGNATURE) return specs[0];
  throw invalidArgument(
    specs.length === 0
      ? 'the model has no signature; name the tensors to compute with --fetch'
      : `the model has no default signature; choose one with --signature: ${listNames(specs.map((spec) => spec.name))}`,
  );
}
