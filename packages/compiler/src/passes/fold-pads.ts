// Pad, then a convolution: the convolution does the padding. A depthwise one then needs no padded copy at all.
import { slidingWindow } from '@tensorweave/op-defs';
import { viewFor } from '../ir/view.js';
import { paddingsOf } from '../lowering/lowering.js';
import type { Region } from '../region.js';
import { convolutionAttrs, explicitPadding, originsOf, rewriteNodes } from './rewrite.js';

export function foldPads(region: Region): Region {
  return rewriteNodes(region, (node, producerOf) => {
    const attrs = convolutionAttrs(node);
    const pad = attrs && producerOf(node.inputs[0]);
    if (!attrs || pad?.op !== 'Pad') return undefined;
    const [batch, height, width, channels] = paddingsOf(viewFor(pad.inputs[1]), 4);
    if ([...batch, ...channels].some((count) => count > 0)) return undefined;

    const { axes } = slidingWindow(node.inputs[0].dims, node.inputs[1].dims.slice(0, 2), attrs);
    const padding = explicitPadding(
      [height, width].map(([before, after], i) => [before + axes[i].padBefore, after + axes[i].padAfter]),
    );
    return [
      {
        ...node,
        attrs: { ...node.attrs, ...padding },
        inputs: node.inputs.with(0, pad.inputs[0]),
        origins: [pad, ...originsOf(node)],
      },
    ];
  });
}
