// The kernels that decode images. This module and the decoders load only for a model that has such an op.
import type { KernelTable } from '@tensorweave/kernels';
import type { OpAttrs } from '@tensorweave/op-defs';
import { invalidArgument, Tensor } from '@tensorweave/tensor';
import { type DecodeOptions, decodeFile, type Format } from './decode.js';

/** As in TensorFlow, the op for one of these formats decodes the others too. */
const COMPRESSED: readonly Format[] = ['JPEG', 'PNG', 'GIF'];

function fileIn(contents: Tensor): Uint8Array {
  if (contents.rank !== 0)
    throw invalidArgument(`the contents must be a scalar, got shape ${contents.shape}`);
  return contents.values[0] as Uint8Array;
}

function jpegOptions(attrs: OpAttrs['DecodeJpeg']): DecodeOptions {
  const { channels, ratio, dct_method } = attrs;
  if (![1, 2, 4, 8].includes(ratio)) throw invalidArgument(`ratio must be 1, 2, 4 or 8, got ${ratio}`);
  if (!['', 'INTEGER_FAST', 'INTEGER_ACCURATE'].includes(dct_method))
    throw invalidArgument(
      `dct_method must be INTEGER_FAST or INTEGER_ACCURATE, got ${JSON.stringify(dct_method)}`,
    );
  return {
    channels,
    ratio,
    accurate: dct_method === 'INTEGER_ACCURATE',
    fancyUpscaling: attrs.fancy_upscaling,
    recoverTruncated: attrs.try_recover_truncated,
    acceptableFraction: attrs.acceptable_fraction,
  };
}

export const imageKernels: KernelTable = {
  DecodeImage: ([contents], { channels, dtype, expand_animations }) =>
    decodeFile(fileIn(contents), { channels, dtype, allFrames: expand_animations }),
  DecodeJpeg: ([contents], attrs) => decodeFile(fileIn(contents), jpegOptions(attrs), COMPRESSED),
  DecodePng: ([contents], { channels, dtype }) =>
    decodeFile(fileIn(contents), { channels, dtype }, COMPRESSED),
  DecodeBmp: ([contents], { channels }) => decodeFile(fileIn(contents), { channels }, ['BMP']),
  DecodeGif([contents]) {
    const image = decodeFile(fileIn(contents), { channels: 3, allFrames: true }, COMPRESSED);
    return image.rank === 4 ? image : new Tensor('uint8', [1, ...image.dims], image.values);
  },
  DecodeAndCropJpeg([contents, window], attrs) {
    if (window.rank !== 1 || window.size !== 4)
      throw invalidArgument(`the crop window must have shape [4], got ${window.shape}`);
    const [top, left, height, width] = window.values as Int32Array;
    return decodeFile(fileIn(contents), { ...jpegOptions(attrs), crop: { top, left, height, width } }, [
      'JPEG',
    ]);
  },
};
