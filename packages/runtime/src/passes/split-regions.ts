// Cuts a run of nodes into regions that each fit an engine's memory, by the liveness of their values.
import { sizeOf } from '@tensorweave/tensor';
import type { Node, Value } from '../program.js';

/** Bounds the size of a generated module, and the time between two looks at the deadline. */
const MAX_REGION_NODES = 4096;

/** Every element of a region takes 4 bytes. */
const bytesOf = ({ dims = [] }: Value): number => 4 * sizeOf(dims);

/**
 * A region holds its constants and inputs throughout, and any other value until its last reader, or to the end if it is
 * among those `readLater`. Fusion only lowers that. A node that is too large by itself gets a region of its own.
 */
export function splitRegion(
  nodes: readonly Node[],
  readLater: ReadonlySet<Value>,
  maxBytes: number,
): Node[][] {
  const lastReader = new Map<Value, Node>();
  for (const node of nodes) for (const input of node.inputs) lastReader.set(input, node);

  const regions: Node[][] = [[]];
  const [taken, live] = [new Set<Value>(), new Set<Value>()];
  let [takenBytes, liveBytes, peakBytes] = [0, 0, 0];
  const place = ({ inputs, outputs }: Node): void => {
    for (const input of inputs) {
      if (live.has(input) || taken.has(input)) continue;
      taken.add(input);
      takenBytes += bytesOf(input);
    }
    for (const output of outputs) {
      live.add(output);
      liveBytes += bytesOf(output);
    }
    peakBytes = Math.max(peakBytes, liveBytes);
  };

  for (const node of nodes) {
    place(node);
    const { length } = regions[regions.length - 1];
    if (length >= MAX_REGION_NODES || (length > 0 && takenBytes + peakBytes > maxBytes)) {
      regions.push([]);
      taken.clear();
      live.clear();
      takenBytes = liveBytes = peakBytes = 0;
      place(node);
    }
    regions[regions.length - 1].push(node);
    for (const input of node.inputs)
      if (lastReader.get(input) === node && !readLater.has(input) && live.delete(input))
        liveBytes -= bytesOf(input);
  }
  return regions;
}
