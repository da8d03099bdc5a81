// Nested structures of arrays and dicts, as Keras's `tree` has them. The items of a dict go in the order of their keys.

export type Nest<Leaf> = Leaf | readonly Nest<Leaf>[] | { readonly [key: string]: Nest<Leaf> };

export function isRecord(value: unknown): value is Readonly<Record<string, unknown>> {
  if (typeof value !== 'object' || value === null) return false;
  return Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype) === null;
}

export function flatten<Leaf>(nest: Nest<Leaf>): Leaf[] {
  if (Array.isArray(nest)) return nest.flatMap(flatten<Leaf>);
  if (!isRecord(nest)) return [nest as Leaf];
  return Object.keys(nest)
    .sort()
    .flatMap((key) => flatten(nest[key] as Nest<Leaf>));
}

/** `change` meets the leaves in the order of `flatten`, and is told their position in it. */
export function mapNest<From, To>(nest: Nest<From>, change: (leaf: From, index: number) => To): Nest<To> {
  let index = 0;
  const visit = (item: unknown): Nest<To> => {
    if (Array.isArray(item)) return item.map(visit);
    if (!isRecord(item)) return change(item as From, index++);
    const keys = Object.keys(item).sort();
    return Object.fromEntries(keys.map((key) => [key, visit(item[key])]));
  };
  return visit(nest);
}
