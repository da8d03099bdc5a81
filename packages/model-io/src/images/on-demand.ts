// Brings in the image kernels for the models that need them.
import type { KernelTable } from '@tensorweave/kernels';
import type { MetaGraphDef, NodeDef } from '@tensorweave/protos';

const IMAGE_OPS = new Set([
  'DecodeImage',
  'DecodeJpeg',
  'DecodeAndCropJpeg',
  'DecodePng',
  'DecodeGif',
  'DecodeBmp',
]);

function decodesImages({ graphDef }: MetaGraphDef): boolean {
  const hasImageOp = (nodes: readonly NodeDef[] = []): boolean => nodes.some(({ op }) => IMAGE_OPS.has(op));
  return (
    hasImageOp(graphDef?.node) ||
    (graphDef?.library?.function.some(({ nodeDef }) => hasImageOp(nodeDef)) ?? false)
  );
}

export async function imageKernelsFor(defs: readonly MetaGraphDef[]): Promise<KernelTable> {
  return defs.some(decodesImages) ? (await import('./kernels.js')).imageKernels : {};
}
