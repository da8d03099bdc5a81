// The public way to decode an image file. The decoders are fetched on its first call.
import { asBytes, invalidArgument, type Tensor } from '@tensorweave/tensor';
import type { FileContent } from '../sources/memory.js';

export interface DecodeImageOptions {
  /** Grey, RGB or RGBA. Default, or 0: the file's own. */
  readonly channels?: 0 | 1 | 3 | 4;
  /** Default: uint8. Floats span 0 to 1. */
  readonly dtype?: 'uint8' | 'uint16' | 'float32';
}

const DTYPES: readonly string[] = ['uint8', 'uint16', 'float32'];

/** The pixels of a JPEG, PNG or BMP file, or of a GIF's first frame, as `[height, width, channels]`: `tf.io.decode_image`. */
export async function decodeImage(file: FileContent, options: DecodeImageOptions = {}): Promise<Tensor> {
  if (typeof options !== 'object' || options === null)
    throw invalidArgument(`the options must be an object such as { channels: 3 }, got ${String(options)}`);
  const { channels = 0, dtype = 'uint8' } = options;
  if (!DTYPES.includes(dtype))
    throw invalidArgument(`dtype must be one of ${DTYPES.join(', ')}, got ${String(dtype)}`);
  const bytes = asBytes(file instanceof Blob ? await file.arrayBuffer() : file);
  if (!bytes)
    throw invalidArgument(
      `expected the bytes of an image file or a Blob, got a value of type ${typeof file}`,
    );
  const { decodeFile } = await import('./decode.js');
  return decodeFile(bytes, { channels, dtype });
}
