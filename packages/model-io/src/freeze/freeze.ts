// Makes a self-contained graph of a model's signature, as TensorFlow's `convert_variables_to_constants_v2` does.
import {
  type BareGraph,
  currentName,
  cutOut,
  findTensor,
  type Graph,
  type GraphTensor,
  importGraphDefInto,
  type Operation,
  operationOf,
  toGraphDef,
} from '@tensorweave/graph-core';
import { inlineFunctions } from '@tensorweave/graph-passes';
import type { VariableResource } from '@tensorweave/kernels';
import { checkNotNull, decodeUtf8, errorAt, invalidArgument, type Tensor } from '@tensorweave/tensor';
import { findInner, inlinedCopy } from '../model/inner-names.js';
import type { Instance } from '../model/instance.js';
import { instanceOf, type Model } from '../model/model.js';
import { isPlaceholder, partNames, type SignatureSpec } from '../model/signature-spec.js';
import { ancestorsOf, isVariableOp } from '../model/walk.js';
import { DEFAULT_SIGNATURE } from '../names.js';
import { unfuse } from '../tfjs/unfuse.js';
import { cannotFreeze, Freezer, type FrozenVariable } from './constants.js';

export interface FreezeOptions {
  /** Default: `serving_default`, or the only one. */
  readonly signature?: string | undefined;
  /** Tensors to cut at, which become placeholders. They may lie inside functions, and be named as for `model.run`. */
  readonly inputs?: readonly string[] | undefined;
  /** Tensors to compute in place of the signature's outputs, named likewise. */
  readonly outputs?: readonly string[] | undefined;
}

export interface FrozenModel {
  readonly graph: Graph;
  /** The graph's tensor for each name in the signature or the options. A part of a composite is such as `x.values`. */
  readonly inputs: Record<string, string>;
  readonly outputs: Record<string, string>;
}

type Names = readonly (readonly [key: string, name: string])[];

const namesIn = (values: SignatureSpec['inputs'] = {}): Names =>
  Object.entries(values).flatMap(([key, spec]) =>
    partNames(key, spec).map((part, i) => [part, spec.tensorNames[i]] as const),
  );

/**
 * A new graph that computes one signature, with the present values of the variables as constants and the calls inlined.
 * A signature that writes a variable, or needs a table or an asset, is refused with `FAILED_PRECONDITION`.
 *
 * @example const { graph, inputs, outputs } = freeze(model); writeFileSync('frozen.pb', exportGraphDef(graph));
 */
export function freeze(model: Model, options: FreezeOptions = {}): FrozenModel {
  const instance = instanceOf(model);
  if (!instance) throw invalidArgument(`expected a model as loadModel gives it, got ${String(model)}`);
  instance.checkAlive();
  const { signature, inputs = [], outputs } = checkNotNull(options);
  if (
    ![inputs, outputs ?? []].every(
      (names) => Array.isArray(names) && names.every((name) => typeof name === 'string'),
    )
  )
    throw invalidArgument('"inputs" and "outputs" must be arrays of names');
  const names = Object.keys(model.signatureSpecs);
  const name = signature ?? (names.length === 1 ? names[0] : DEFAULT_SIGNATURE);
  const spec =
    outputs && !signature ? model.signatureSpecs[name] : instance.description.getSignatureSpec(name);
  try {
    return freezePart(instance, spec, inputs, outputs);
  } catch (cause) {
    throw errorAt(outputs ? 'cannot freeze these outputs' : `cannot freeze signature "${name}"`, cause);
  }
}

function freezePart(
  instance: Instance,
  spec: SignatureSpec | undefined,
  cuts: readonly string[],
  ends: readonly string[] | undefined,
): FrozenModel {
  const { graph: whole, format } = instance.description;
  const [ownInputs, ownOutputs] = [namesIn(spec?.inputs), namesIn(spec?.outputs)];
  const named = (names: readonly string[], own: Names): Names =>
    names.map((name) => [name, own.find(([key]) => key === name)?.[1] ?? name]);
  const wanted = { inputs: named(cuts, ownInputs), outputs: ends ? named(ends, ownOutputs) : ownOutputs };
  const isOuter = ([, name]: Names[number]): boolean =>
    !!(findTensor(whole, name) ?? whole.findOperation(name));
  const source = [...wanted.inputs, ...wanted.outputs].every(isOuter) ? whole : inlinedCopy(whole);
  const fed = ownInputs.map(([, name]) => source.getTensor(name));
  const resolve = (names: Names): Names => names.map(([key, name]) => [key, findInner(source, name, fed)]);
  const outputs = resolve(wanted.outputs).map(
    ([key, name]) => [key, findTensor(source, name)?.name ?? name] as const,
  );

  // An input that is a placeholder already stays as it is, with its default.
  const given = [...ownInputs, ...resolve(wanted.inputs)].map(
    ([key, name]) => [key, source.getTensor(name)] as const,
  );
  const cut = given.filter(([, { op }]) => !isPlaceholder(op));
  const part = cutOut(source, {
    inputs: cut.map(([, tensor]) => tensor),
    outputs: [...outputs.map(([, name]) => name), ...given.map(([, tensor]) => tensor)],
  });
  const inPart = given.map(
    (pair) => [pair[0], part.inputs[cut.indexOf(pair)] ?? part.graph.getTensor(pair[1].name)] as const,
  );
  const renamed = new Map(given.map(([, { name }], i) => [name, inPart[i][1].name]));
  const results = outputs.map(([key, name]) => [key, renamed.get(name) ?? name] as const);
  const roots = results.map(([, name]) => operationOf(part.graph, name));
  // A whole signature keeps even the inputs that it ignores, so that it can be fed as before.
  const needed = ancestorsOf(roots);
  const inputs = inPart.filter(([, { op }]) => needed.has(op) || (cuts.length === 0 && !ends));
  const idle = cuts.find((key) => !inputs.some(([other]) => other === key));
  if (idle) throw invalidArgument(`the outputs do not depend on "${idle}"`);

  const kept = [...inputs.map(([, { op }]) => op), ...roots];
  let graph = new Freezer(stateReader(instance, part.graph)).freeze(part.graph, kept);
  if (format === 'tfjs') graph = importGraphDefInto(graph.emptyLike(), unfuse(toGraphDef(graph)));
  const keep = kept.map(({ name }) => name);
  inlineFunctions(graph, { keep });
  for (const [key, { name }] of inputs) giveDefault(graph.getTensor(name), spec?.inputs[key]?.defaultValue);
  graph.prune(keep);
  return {
    graph,
    inputs: Object.fromEntries(inputs.map(([key, { name }]) => [key, name])),
    outputs: Object.fromEntries(results),
  };
}

/** A GraphDef has no signature to hold a default in. */
function giveDefault(input: GraphTensor, value: Tensor | undefined): void {
  if (!value) return;
  const { graph, op, shape } = input;
  const constant = graph.createOp('Const', [], { name: `${op.name}/default`, attrs: { value } });
  const optional = graph.createOp('PlaceholderWithDefault', constant.outputs, { attrs: { shape } });
  input.replaceAllUsesWith(optional.outputs[0]);
  graph.remove(op);
  optional.rename(op.name);
}

/** Gives the variable of an op of `part` or of its functions, and refuses the state that a GraphDef cannot hold. */
function stateReader(instance: Instance, part: BareGraph): (op: Operation) => FrozenVariable | undefined {
  const { session, assetFeeds, variables } = instance;
  const advice = 'which a frozen graph cannot hold; cut the graph after it, or use saveModel';
  const assetPaths = new Set(
    [...assetFeeds.values()].map(({ values }) => decodeUtf8(values[0] as Uint8Array)),
  );
  const assetTensors = new Set([...assetFeeds.keys()].map((name) => currentName(session.graph, name)));
  return (op) => {
    if (op.graph === part && assetTensors.has(`${op.name}:0`))
      throw cannotFreeze(`it reads the asset of "${op.name}", ${advice}`);
    if (op.def?.isStateful && op.inputs.length === 0 && /HashTable/.test(op.type))
      throw cannotFreeze(`it uses the table "${op.name}", ${advice}`);
    if (!isVariableOp(op)) return undefined;
    const { container, shared_name } = op.attrs;
    const resource = session.resources.getOrCreate(
      container as string,
      (shared_name as string) || op.name,
      () => {
        throw cannotFreeze(`${op} is not a variable of the model`);
      },
    ) as VariableResource;
    const name = variables.variableOf(resource).name ?? op.name;
    const { value } = resource;
    if (!value) throw cannotFreeze(`the variable "${op.name}" has no value`);
    const text = value.dtype === 'string' && value.size === 1 && decodeUtf8(value.values[0] as Uint8Array);
    if (text && assetPaths.has(text)) throw cannotFreeze(`it reads the asset "${text}", ${advice}`);
    return { name, value };
  };
}
