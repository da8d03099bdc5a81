// Says why a key matches nothing in a cache.
import type { CacheKey } from './cache-key.js';
import type { TraceType } from './protocol.js';
import { shorten } from './text.js';
import { StructureType, typesWithin } from './types/structure.js';

const MAX_LISTED = 5;

interface Change {
  readonly path: string;
  readonly before: TraceType;
  readonly after: TraceType;
}

/** Lists what changed since the nearest of the `cached` keys. Of several as near, the first is taken. */
export function explainAgainst(cached: Iterable<CacheKey>, key: CacheKey): string {
  let nearest: Change[] | undefined;
  let shortest = Number.POSITIVE_INFINITY;
  for (const candidate of cached) {
    const changes = keyChanges(candidate, key);
    const distance = changes.reduce((sum, { before, after }) => sum + sizeOf(before) + sizeOf(after), 0);
    if (distance < shortest) [nearest, shortest] = [changes, distance];
  }
  if (!nearest) return `nothing is cached yet for ${shorten(String(key))}`;
  const lines = nearest.slice(0, MAX_LISTED).map(describe);
  if (nearest.length > MAX_LISTED) lines.push(`and ${nearest.length - MAX_LISTED} more changes`);
  return lines.join('\n');
}

/** Replacing a whole structure is a bigger change than replacing one thing in it. */
function sizeOf(type: TraceType): number {
  return typesWithin(type).length;
}

function describe({ path, before, after }: Change): string {
  return `${path} changed from ${shorten(String(before))} to ${shorten(String(after))}`;
}

function keyChanges(before: CacheKey, after: CacheKey): Change[] {
  const changes = before.components.flatMap((type, i) =>
    changesAt(before.pathTo(i), type, after.components[i]),
  );
  if (!after.callContext.equals(before.callContext)) {
    changes.push({ path: 'callContext', before: before.callContext, after: after.callContext });
  }
  return changes;
}

/** The smallest parts of `after` that have a path and are not subtypes of their counterparts. */
function changesAt(path: string, before: TraceType, after: TraceType): Change[] {
  if (after.isSubtypeOf(before)) return [];
  const whole = [{ path, before, after }];
  if (!(before instanceof StructureType)) return whole;
  const counterparts = before.align(after);
  if (!counterparts) return whole;
  const changes = before.components.flatMap((component, i) => {
    const step = before.pathTo(i);
    if (step !== undefined) return changesAt(path + step, component, counterparts[i]);
    return counterparts[i].isSubtypeOf(component) ? [] : whole;
  });
  return changes.some((change) => change.path === path) ? whole : changes;
}
