// One call of a model, as the tensors to feed and to fetch: all that is needed to run it, here or elsewhere.
import type { Graph, GraphTensor } from '@tensorweave/graph-core';
import { findTensor, knownShape } from '@tensorweave/graph-core';
import type { ModelDescription, SignatureSpec, ValueSpec } from '@tensorweave/model-io';
import { findInner, inlinedCopy, partNames } from '@tensorweave/model-io';
import { baseDType, type Tensor } from '@tensorweave/tensor';
import type { Option } from 'commander';
import { isPlaceholder, neededFor } from './analysis/walk.js';
import { Feeds } from './inputs/feeds.js';
import { type InputFile, type InputOptions, inputOptions } from './inputs/files.js';
import { chooseSignature } from './models.js';
import { type CommonOptions, repeatable } from './options.js';

export interface CallOptions extends CommonOptions, InputOptions {
  readonly fetch?: readonly string[];
}

export function callOptions(): Option[] {
  return [
    ...inputOptions(),
    repeatable('--fetch <tensor>', 'compute this tensor of the graph, in place of a signature').conflicts(
      'signature_def',
    ),
  ];
}

export class Call {
  readonly feeds: Feeds;
  /** The graph's tensors to compute. */
  readonly fetches: string[] = [];
  /** The outputs that are ops with no value, such as a training step. */
  readonly targets: string[] = [];
  readonly #outputNames: string[] = [];

  constructor(
    graph: Graph,
    readonly spec: SignatureSpec,
  ) {
    this.feeds = new Feeds(graph, spec);
    for (const [key, output] of Object.entries(spec.outputs)) {
      for (const [i, name] of output.tensorNames.entries()) {
        if (graph.findOperation(name)?.outputCount === 0) this.targets.push(name);
        else {
          this.fetches.push(name);
          this.#outputNames.push(partNames(key, output)[i]);
        }
      }
    }
  }

  /** Gives the values of `fetches` the names that the signature has for them. */
  named(values: readonly Tensor[]): Map<string, Tensor> {
    return new Map(this.#outputNames.map((name, i) => [name, values[i]]));
  }
}

/** A signature with no name, from the placeholders that some tensors need to those tensors. */
function signatureFor(
  { graph, signatureSpecs }: ModelDescription,
  fetches: readonly string[],
  files: readonly InputFile[],
): SignatureSpec {
  const describe = (tensor: GraphTensor): ValueSpec => ({
    kind: 'dense',
    dtype: baseDType(tensor.dtype),
    shape: knownShape(tensor),
    tensorNames: [tensor.name],
    isOptional: tensor.op.type === 'PlaceholderWithDefault',
  });
  let inlined: Graph | undefined;
  /** Of several calls of a function, the one in the default signature. */
  const inner = (name: string): GraphTensor => {
    const copy = inlined ?? inlinedCopy(graph);
    inlined = copy;
    const { inputs = {} } = signatureSpecs.serving_default ?? {};
    const fed = Object.values(inputs).flatMap(({ tensorNames }) =>
      tensorNames.map((one) => copy.getTensor(one)),
    );
    return copy.getTensor(findInner(copy, name, fed));
  };
  const results = fetches.map((name) => {
    const output = Object.values(signatureSpecs).find(({ outputs }) => outputs[name]?.kind === 'dense')
      ?.outputs[name];
    return (
      findTensor(graph, name) ??
      (output || graph.functionNames.length === 0
        ? graph.getTensor(output?.tensorNames[0] ?? name)
        : inner(name))
    );
  });
  const fed = new Set(files.map(({ name }) => (name === undefined ? undefined : findTensor(graph, name))));
  const inputs = [
    ...neededFor(
      results.map(({ op }) => op),
      fed,
    ),
  ].filter(isPlaceholder);
  return {
    name: '',
    methodName: '',
    inputs: Object.fromEntries(inputs.map((op) => [op.name, describe(op.outputs[0])])),
    outputs: Object.fromEntries(results.map((tensor, i) => [fetches[i], describe(tensor)])),
  };
}

/** The call that the options ask for. Inputs that no file gives are left in `feeds.missing`. */
export async function prepareCall(
  model: ModelDescription,
  files: readonly InputFile[],
  { fetch, signature_def }: CallOptions,
): Promise<Call> {
  const spec = fetch
    ? signatureFor(model, fetch, files)
    : chooseSignature(model, signature_def ?? files.map((file) => file.signature).find(Boolean));
  const call = new Call(model.graph, spec);
  for (const file of files) await call.feeds.add(file);
  call.feeds.addDefaults();
  return call;
}
