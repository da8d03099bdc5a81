// A model's objects as data, for the command to print, judge and call. Describing them needs no checkpoint.
import { type GraphFunction, type GraphTensor, shapeFromProto } from '@tensorweave/graph-core';
import type { MetaGraphDef, SavedObject } from '@tensorweave/protos';
import { findMissingKernels, type RunOptions } from '@tensorweave/runtime';
import { baseDType, type Tensor, TensorSpec } from '@tensorweave/tensor';
import type { PreparedCall } from '@tensorweave/unified-api';
import { dataLoss } from '../errors.js';
import { storedDType } from '../formats/messages.js';
import type { Description, ModelDescription } from '../model/description.js';
import type { Instance } from '../model/instance.js';
import { instanceOf } from '../model/model.js';
import { dictionary, type SignatureSpec, type ValueSpec } from '../model/signature-spec.js';
import type { ObjectState } from '../tensorflow/object-state.js';
import { TraceRunner } from './function.js';
import type { Parameters } from './parameters.js';
import { type Literal, type Pattern, tensorCountOf } from './patterns.js';
import { describeTrace, isFunction, overloadsOf, type Trace } from './traces.js';
import { isDict, isList, membersOf } from './tree.js';

export interface MemberOutline {
  /** The names that lead to it. The root has none. */
  readonly names: readonly string[];
  readonly kind: 'module' | 'list' | 'dict' | 'function' | 'variable' | 'table' | 'asset' | 'constant';
  /** A variable's dtype and shape, or an asset's file. */
  readonly detail?: string | undefined;
  /** The path at which it is described, if that is another. */
  readonly sameAs?: string | undefined;
  readonly traces?: readonly TraceOutline[] | undefined;
}

/** By name, the parts of some patterns that hold no others. The name of a nested one is such as `x.ids.0`. */
function named(patterns: Iterable<readonly [string, Pattern]>): [string, Pattern][] {
  return [...patterns].flatMap(([name, pattern]): [string, Pattern][] =>
    'items' in pattern
      ? named(pattern.items.map((item, i) => [(name && `${name}.`) + (pattern.keys?.[i] ?? i), item]))
      : [[name, pattern]],
  );
}

/** `leaves` are in the order of `tensors`. */
function specsOf(
  values: readonly [string, Pattern][],
  leaves: readonly Pattern[],
  tensors: readonly GraphTensor[],
): SignatureSpec['inputs'] {
  const rest = [...tensors];
  const partsOf = new Map(leaves.map((leaf) => [leaf, rest.splice(0, tensorCountOf(leaf))]));
  return dictionary(
    values.flatMap(([name, leaf]): [string, ValueSpec][] => {
      const parts = partsOf.get(leaf);
      if (!parts?.length) return [];
      const { dtype, shape } = leaf.kind !== 'variable' && 'spec' in leaf ? leaf.spec : parts[0];
      const kind =
        leaf.kind === 'sparse' || leaf.kind === 'ragged' || leaf.kind === 'composite' ? leaf.kind : 'dense';
      const tensorNames = parts.map((part) => part.name);
      return [[name, { kind, dtype: baseDType(dtype), shape, tensorNames, isOptional: false }]];
    }),
  );
}

export class TraceOutline {
  /** @internal */
  constructor(
    private readonly description: Description,
    private readonly instance: Instance | undefined,
    private readonly trace: Trace,
    private readonly parameters: Parameters,
  ) {}

  /** Such as `(x: float32[?,2], training: false) => float32[?,1]`. */
  get text(): string {
    return describeTrace(this.trace, this.parameters);
  }

  get fn(): GraphFunction {
    const fn = this.description.graph.getFunction(this.trace.name);
    if (fn) return fn;
    throw dataLoss(`the model has no function "${this.trace.name}"`);
  }

  /** Its tensors, by name, as those of the graph of `fn`. */
  get spec(): SignatureSpec {
    const { trace, fn } = this;
    const { result } = trace;
    const results = named([
      [result.kind === 'dict' ? '' : 'items' in result ? 'output' : 'output_0', result],
    ]);
    return {
      name: '',
      methodName: '',
      inputs: specsOf(this.#arguments, trace.leaves, fn.inputs),
      outputs: specsOf(
        results,
        results.map(([, leaf]) => leaf),
        fn.outputs,
      ),
    };
  }

  /** The arguments that are not tensors: what each was traced with, and whether a call may leave it out. */
  get literals(): Map<string, { value: Literal; isDefault: boolean }> {
    const defaults = new Map(named(this.parameters.defaults));
    return new Map(
      this.#arguments.flatMap(([name, pattern]) => {
        if (pattern.kind !== 'literal') return [];
        const fallback = defaults.get(name);
        return [
          [
            name,
            {
              value: pattern.value,
              isDefault: fallback?.kind === 'literal' && fallback.value === pattern.value,
            },
          ],
        ];
      }),
    );
  }

  /** The ops without a kernel that it needs, itself or to have its tables filled. */
  missingOps(): string[] {
    const { fn, instance } = this;
    const request = { feeds: fn.inputs, fetches: fn.outputs, targets: fn.controlOutputs };
    const targets = this.trace.saved.boundInputs.flatMap(
      (id) => instance?.variables.binding.opOf?.(id) ?? [],
    );
    const missing = [
      ...findMissingKernels(fn.graph, request, this.description.kernels),
      ...(instance?.missingOps({ targets }) ?? []),
    ];
    return [...new Set(missing)].sort();
  }

  /** Throws if the loaded model lacks a variable's value or an asset that it takes. */
  checkBoundInputs(): void {
    const { instance } = this;
    const state = instance?.variables.binding as ObjectState;
    for (const id of instance ? this.trace.saved.boundInputs : []) {
      state.variableOf(id)?.read();
      if (state.objects.nodes[id]?.asset) instance?.store.asset(state.tensorOf(id));
    }
  }

  /** For a loaded model. `feeds` and `fetches` name tensors as `spec` does. */
  run(feeds: ReadonlyMap<string, Tensor>, fetches: readonly string[], options?: RunOptions): Tensor[] {
    return this.#fetched(fetches, this.#runner.run(this.trace, this.#inputsFrom(feeds), options));
  }

  /** Does all that `run` does, but run the graph. */
  prepareCall(feeds: ReadonlyMap<string, Tensor>, fetches: readonly string[]): PreparedCall<Tensor[]> {
    const { fn, captures } = this.#runner.lift(this.trace);
    return {
      graphFunction: fn,
      inputs: [...this.#inputsFrom(feeds), ...captures],
      pack: (outputs) => this.#fetched(fetches, outputs),
    };
  }

  get #runner(): TraceRunner {
    const instance = this.instance as Instance;
    return new TraceRunner(instance, instance.variables.binding as ObjectState);
  }

  #inputsFrom(feeds: ReadonlyMap<string, Tensor>): Tensor[] {
    return this.fn.inputs.flatMap(({ name }) => feeds.get(name) ?? []);
  }

  #fetched(fetches: readonly string[], outputs: readonly Tensor[]): Tensor[] {
    const names = this.fn.outputs.map(({ name }) => name);
    return fetches.map((fetch) => outputs[names.indexOf(fetch)]);
  }

  get #arguments(): [string, Pattern][] {
    const { positional, keywords } = this.trace.args;
    const names = this.parameters.positional;
    return named([...positional.map((pattern, i) => [names[i] ?? `arg${i}`, pattern] as const), ...keywords]);
  }
}

function describeNode(
  node: SavedObject,
  { assetFileDef }: MetaGraphDef,
): Pick<MemberOutline, 'kind' | 'detail'> {
  const { variable, asset } = node;
  if (variable) {
    const spec = new TensorSpec(shapeFromProto(variable.shape), storedDType(variable.dtype));
    return { kind: 'variable', detail: `${spec}${variable.trainable ? '' : ', not trainable'}` };
  }
  if (asset) return { kind: 'asset', detail: assetFileDef[asset.assetFileDefIndex]?.filename };
  if (isFunction(node)) return { kind: 'function' };
  if (node.constant || node.resource) return { kind: node.constant ? 'constant' : 'table' };
  return { kind: isList(node) ? 'list' : isDict(node) ? 'dict' : 'module' };
}

/** Each member under its holder, depth first. Empty if the model has no object graph. */
export function outlineOf(model: ModelDescription): MemberOutline[] {
  const instance = instanceOf(model);
  const description = instance?.description ?? (model as Description);
  const def = description.imported.metaGraphDef;
  const objects = def?.objectGraphDef;
  if (!def || !objects) return [];
  // Each is described where the shortest path leads to it. The functions that set a table up are no members to call.
  const shownIn = (node: SavedObject): SavedObject['children'] =>
    membersOf(node).filter(({ localName }) => !(node.resource && localName.startsWith('_')));
  const homes = new Map<number, readonly string[]>([[0, []]]);
  for (const [id, names] of homes) {
    if (!objects.nodes[id]) throw dataLoss(`the model's object graph has no object ${id}`);
    for (const { localName, nodeId } of shownIn(objects.nodes[id]))
      if (!homes.has(nodeId)) homes.set(nodeId, [...names, localName]);
  }
  const members: MemberOutline[] = [];
  const described = new Set<number>();
  const stack = [{ id: 0, names: [] as readonly string[] }];
  for (let next = stack.pop(); next; next = stack.pop()) {
    const { id, names } = next;
    const node = objects.nodes[id];
    const home = homes.get(id)?.join('/');
    const isHome = home === names.join('/') && !described.has(id);
    const [overload] = isHome && isFunction(node) ? overloadsOf(objects, node) : [];
    const traces = overload?.traces.map(
      (trace) => new TraceOutline(description, instance, trace, overload.parameters),
    );
    members.push({ names, ...describeNode(node, def), sameAs: isHome ? undefined : home, traces });
    if (!isHome) continue;
    described.add(id);
    for (const { localName, nodeId } of shownIn(node).toReversed())
      stack.push({ id: nodeId, names: [...names, localName] });
  }
  return members;
}
