// Brings in the image kernels for the models that need them.
import type { KernelTable } from '@tensorweave/kernels';

const IMAGE_OPS = new Set([
  'DecodeImage',
  'DecodeJpeg',
  'DecodeAndCropJpeg',
  'DecodePng',
  'DecodeGif',
  'DecodeBmp',
]);

export async function imageKernelsFor(ops: Iterable<string>): Promise<KernelTable> {
  for (const op of ops) if (IMAGE_OPS.has(op)) return (await import('./kernels.js')).imageKernels;
  return {};
}
