// Runs that name tensors inside a model's functions. They go to a copy of its graph whose calls are inlined, which is
// made on first need and shares the model's variables and tables.
import { findTensor, type Graph } from '@tensorweave/graph-core';
import type { TargetRef, TensorRef } from '@tensorweave/runtime';
import { Description } from './description.js';
import { findInner, inlinedCopy } from './inner-names.js';
import { Instance, type ModelRunOptions } from './instance.js';
import { nameOf } from './walk.js';

export type InnerRun = [instance: Instance, fetches: readonly TensorRef[], options: ModelRunOptions];

/** A model's inlined copy. */
export interface Twin {
  /** Of the graph that it was copied from. */
  readonly version: number;
  readonly twin: Instance;
  /** What has been looked up: the full name, by a name and what is fed. */
  readonly names: Map<string, string>;
}

function twinOf(instance: Instance): Twin {
  const { imported, format, fileName, kernels, graph } = instance.description;
  if (instance.inlined?.version !== graph.version) {
    const inlined = Object.create(imported, {
      graph: { value: inlinedCopy(graph) },
      graphDef: { value: undefined },
    });
    const createSession = (copy: Graph) => instance.session.over(copy);
    const context = { toolkit: { ...instance.toolkit, createSession }, store: instance.store, options: {} };
    const twin = new Instance(
      new Description(inlined, format, fileName, kernels),
      context,
      instance.frontend,
    );
    instance.inlined = { version: graph.version, twin, names: new Map() };
  }
  return instance.inlined;
}

/** The same run, on the inlined copy and by its names; undefined if the model's own graph has all that it names. */
export function findInnerRun(
  instance: Instance,
  fetches: readonly TensorRef[],
  options: ModelRunOptions = {},
): InnerRun | undefined {
  const { feeds: given = {}, targets = [] } = options;
  const feeds = (given instanceof Map ? [...given] : Object.entries(given)).map(([ref, value]) => [
    nameOf(ref),
    value,
  ]);
  const outer = instance.description.graph;
  const isOuter = (ref: TargetRef): boolean =>
    typeof ref !== 'string' || !!outer.findOperation(ref.replace(/:\d+$/, ''));
  if (
    outer.functionNames.length === 0 ||
    [...fetches, ...targets, ...feeds.map(([name]) => name)].every(isOuter)
  )
    return undefined;
  instance.checkAlive();
  const { twin, names } = twinOf(instance);
  const { graph } = twin.description;
  const fed = feeds.flatMap(([name]) => findTensor(graph, name) ?? []);
  const resolve = (ref: TargetRef): string => {
    const key = `${nameOf(ref)} ${fed.map(({ name }) => name)}`;
    if (!names.has(key)) names.set(key, findInner(graph, String(nameOf(ref)), fed));
    return names.get(key) as string;
  };
  const resolved = Object.fromEntries(feeds.map(([name, value]) => [resolve(name), value]));
  // What is fetched may follow from an inner tensor that is fed.
  fed.splice(0, fed.length, ...Object.keys(resolved).map((name) => graph.getTensor(name)));
  return [twin, fetches.map(resolve), { ...options, feeds: resolved, targets: targets.map(resolve) }];
}
