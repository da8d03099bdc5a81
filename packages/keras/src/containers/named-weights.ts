// Matches stored weights to a model's by their names, which differ between the versions of Keras and TensorFlow.js:
// `lstm/kernel`, `lstm/lstm_cell_3/kernel:0`, `sequential/lstm/lstm_cell/kernel`.
import type { BuiltLayer } from '../built-layer.js';
import type { StoredWeight } from '../state.js';

export interface NameMatch {
  /** The position of each weight that was found among the names. */
  readonly positions: Map<StoredWeight, number>;
  /** Those that are left for a layer that takes other weights. */
  readonly others: Map<BuiltLayer, number[]>;
}

/** Without the number of an output, or the count by which TensorFlow makes a name unique. */
export const baseName = (name: string): string =>
  name.slice(name.lastIndexOf('/') + 1).replace(/(_\d+)?(:\d+)?$/, '');

/** The layers that are not models, and are inside nothing but models. */
function topLayers(layer: BuiltLayer): BuiltLayer[] {
  const found = new Set([layer]);
  for (const { isModel, children } of found)
    if (isModel) for (const child of children) found.add(child.layer);
  return [...found].filter(({ isModel }) => !isModel);
}

/** The last parts that a weight's name may have, and the scopes that it is likely to have. */
function cluesTo(
  layer: BuiltLayer,
  groups: readonly string[] = [],
): { weight: StoredWeight; ends: string[]; scopes: string[] }[] {
  // What is converted from a .keras file keeps its groups and positions, as in `lstm/cell/0`.
  const own = layer.weights.map((weight, i) => ({
    weight,
    ends: [baseName(weight.name), String(i)],
    scopes: [...weight.path.split('/'), ...groups],
  }));
  const inner = layer.children.filter((child) => child.layer.parent === layer);
  return [...own, ...inner.flatMap((child) => cluesTo(child.layer, groups.concat(child.place.path)))];
}

const MOST_SCOPES = 16;

/** The positions of the names, by each run of their scopes: `a/b/kernel` is under `a`, `b` and `a/b`. */
function indexByScope(names: readonly string[]): Map<string, number[]> {
  const index = new Map<string, number[]>();
  names.forEach((name, position) => {
    const parts = name.split('/').slice(0, -1).slice(-MOST_SCOPES);
    const scopes = parts.flatMap((_, start) =>
      parts.slice(start).map((_, length) => parts.slice(start, start + length + 1).join('/')),
    );
    for (const scope of new Set(scopes)) {
      const positions = index.get(scope) ?? [];
      positions.push(position);
      index.set(scope, positions);
    }
  });
  return index;
}

export function matchByName(model: BuiltLayer, names: readonly string[]): NameMatch {
  const index = indexByScope(names);
  const positions = new Map<StoredWeight, number>();
  const taken = new Set<number>();
  const freeUnder = (scopes: readonly string[]): number[] =>
    [...new Set(scopes.flatMap((scope) => index.get(scope) ?? []))].filter(
      (position) => !taken.has(position),
    );
  const layers = topLayers(model);
  const scopesIn = (layer: BuiltLayer): string[] => [...layer.descendants()].map(({ name }) => name);
  // A layer's own name comes first. Under a wrapper, a weight may have only the inner layer's.
  for (const scopesOf of [({ name }: BuiltLayer) => [name], scopesIn]) {
    for (const layer of layers) {
      const candidates = freeUnder(scopesOf(layer));
      for (const { weight, ends, scopes } of cluesTo(layer)) {
        if (positions.has(weight)) continue;
        const score = (position: number): number => {
          const own = names[position].split('/');
          return scopes.filter((scope) => own.includes(scope)).length + (own[0] === scopes[0] ? 0.5 : 0);
        };
        const [best] = candidates
          .filter((position) => !taken.has(position) && ends.includes(baseName(names[position])))
          .sort((a, b) => score(b) - score(a));
        if (best === undefined) continue;
        positions.set(weight, best);
        taken.add(best);
      }
    }
  }
  const others = new Map<BuiltLayer, number[]>();
  for (const layer of layers) {
    for (const inner of layer.descendants()) {
      if (!inner.others || others.has(inner)) continue;
      const own = freeUnder([inner.name]);
      const found = own.length > 0 ? own : freeUnder([layer.name]);
      others.set(inner, found);
      for (const position of found) taken.add(position);
    }
  }
  return { positions, others };
}
