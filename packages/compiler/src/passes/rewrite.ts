// Support for the passes that replace nodes of a region, before it is lowered.
import { isChannelsFirst, type WindowAttrs } from '@tensorweave/op-defs';
import type { Padding } from '../ir/step-builder.js';
import type { Region, RegionNode, RegionValue } from '../region.js';

/** A node that stands for several of the caller's. */
export interface Replacement extends RegionNode {
  readonly origins: readonly RegionNode[];
}

export const originsOf = (node: RegionNode | Replacement): readonly RegionNode[] =>
  'origins' in node ? node.origins : [node];

export type ProducerOf = (value: RegionValue) => RegionNode | undefined;

/** Replaces each node for which `replace` gives others. Nodes that this leaves unread are dropped later, as steps. */
export function rewriteNodes(
  region: Region,
  replace: (node: RegionNode, producerOf: ProducerOf) => Replacement[] | undefined,
): Region {
  const producers = new Map<RegionValue, RegionNode>();
  const nodes = region.nodes.flatMap((node) => {
    const replacements: RegionNode[] = replace(node, (value) => producers.get(value)) ?? [node];
    for (const each of replacements) for (const output of each.outputs) producers.set(output, each);
    return replacements;
  });
  return { ...region, nodes };
}

const CONVOLUTIONS = new Set([
  'Conv2D',
  '_FusedConv2D',
  'DepthwiseConv2dNative',
  'FusedDepthwiseConv2dNative',
]);

/** The attrs of a two-dimensional convolution with channels last, or undefined for any other node. */
export function convolutionAttrs({ op, attrs }: RegionNode): WindowAttrs | undefined {
  const window: Partial<WindowAttrs> = attrs;
  return CONVOLUTIONS.has(op) && !isChannelsFirst(window) ? (window as WindowAttrs) : undefined;
}

/** The attrs that give a convolution these paddings of its height and width. */
export function explicitPadding(paddings: readonly Padding[]): {
  padding: string;
  explicit_paddings: number[];
} {
  return { padding: 'EXPLICIT', explicit_paddings: [0, 0, ...paddings.flat(), 0, 0] };
}
