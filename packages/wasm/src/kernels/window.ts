// The kernel for depthwise convolution and pooling. A task is a row of output. A tile is a few neighbouring
// pixels of it, which share their loads, by a vector or a few of channels. Nothing is padded: the rows of the
// window are clipped as it runs, and the tiles at the two edges have their own code, without the taps outside.

import { ELEMENT_BYTES, type View, viewsOf, WINDOW_COMBINERS, type Window } from '@tensorweave/compiler';
import type { WindowAxis } from '@tensorweave/op-defs';
import { sizeOf } from '@tensorweave/tensor';
import { multiplyAdd } from '../assembler/features.js';
import type { VecVariable } from '../assembler/function-builder.js';
import type { InstructionSet } from '../assembler/instruction-set.js';
import { type Int, i32, type Vec, v128 } from '../assembler/instructions.js';
import { Epilogue, type EpilogueArgs, type EpilogueSpec, epilogueSpec } from './epilogue.js';
import { bindKernel, type KernelFamily, type Launch } from './kernel.js';
import { advanced, type KernelBuilder } from './kernel-builder.js';
import { emitOperation } from './operations.js';
import { range } from './range.js';

/** How many pixels a tile has, and how many vectors of channels. */
const TILE = { pixels: 4, vectors: 1 };
/** Where there are registers for it, and neighbours share most loads. Images are often a multiple of 7 wide. */
const LONG_TILE = { pixels: 7, vectors: 1 };
/**
 * Pixels that are a multiple of 2 KiB apart push each other out of the first-level cache before the next vector is
 * read. A tile then takes a whole cache line of each, unless that would be too much code.
 */
const LINE_TILE = { pixels: 3, channels: 16, pixelBytes: 2048, maxTaps: 7 };

/** Columns of the image are counted from the tile's first tap. Those in `[from, to)` exist. */
interface Tile {
  readonly pixels: number;
  readonly from: number;
  readonly to: number;
}

interface WindowSpec {
  readonly combine: Window['combine'];
  readonly isWeighted: boolean;
  readonly channels: number;
  readonly vectors: number;
  readonly pixelBytes: number;
  readonly horizontal: Pick<WindowAxis, 'taps' | 'stride' | 'dilation'>;
  /** A row is the left tiles, the middle tile any number of times, and the right tiles. */
  readonly tiles: { readonly left: Tile[]; readonly middle?: Tile; readonly right: Tile[] };
  readonly epilogue: EpilogueSpec;
}

interface WindowArgs extends EpilogueArgs {
  readonly image: View;
  readonly weights: View | undefined;
  readonly axes: readonly WindowAxis[];
  readonly middleTiles: number;
}

type Builder = KernelBuilder<WindowArgs>;

/** The rows of the window that lie in the image: how many, and where the first one and its weights begin. */
interface WindowRows {
  readonly count: Int;
  readonly image: Int;
  readonly weights: Int;
}

function divideRow(
  axis: WindowAxis,
  tilePixels: number,
): { tiles: WindowSpec['tiles']; middleTiles: number } {
  const left: Tile[] = [];
  const right: Tile[] = [];
  let middle: Tile | undefined;
  let middleTiles = 0;
  for (let pixel = 0; pixel < axis.output; pixel += tilePixels) {
    const pixels = Math.min(tilePixels, axis.output - pixel);
    const start = pixel * axis.stride - axis.padBefore;
    const span = (pixels - 1) * axis.stride + (axis.taps - 1) * axis.dilation + 1;
    const tile = { pixels, from: Math.max(0, -start), to: Math.min(span, axis.input - start) };
    if (tile.from > 0) left.push(tile);
    else if (pixels < tilePixels || tile.to < span) right.push(tile);
    else [middle, middleTiles] = [tile, middleTiles + 1];
  }
  return { tiles: { left, middle, right }, middleTiles };
}

export function windowLaunch(step: Window, isa: InstructionSet): Launch {
  const { image, weights, axes, combine, dims } = step;
  const { taps, stride, dilation } = axes[1];
  const pixelBytes = image.strides[2] * ELEMENT_BYTES;
  const takesLines =
    pixelBytes % LINE_TILE.pixelBytes === 0 &&
    dims[3] % LINE_TILE.channels === 0 &&
    taps <= LINE_TILE.maxTaps;
  const tile = isa.registers > 16 && stride === 1 ? LONG_TILE : TILE;
  const { pixels, vectors } = takesLines ? { ...LINE_TILE, vectors: LINE_TILE.channels / isa.lanes } : tile;
  const { tiles, middleTiles } = divideRow(axes[1], pixels);
  const spec: WindowSpec = {
    combine,
    isWeighted: weights !== undefined,
    channels: dims[3],
    vectors,
    pixelBytes,
    horizontal: { taps, stride, dilation },
    tiles,
    epilogue: epilogueSpec(step),
  };
  return {
    ...bindKernel(isa, WINDOW, spec, { image, weights, axes, middleTiles, operands: viewsOf(step) }),
    tasks: dims[0] * dims[1],
    cycles: (sizeOf(dims) * (axes[0].taps * taps + 4)) / isa.lanes,
  };
}

const WINDOW: KernelFamily<WindowSpec, WindowArgs> = {
  name: 'window',
  generate(k, spec) {
    k.forTasks(
      k.argument(({ axes }) => axes[0].output),
      (item, firstRow, endRow) => {
        k.for(firstRow, endRow, 1, (row) => {
          const rows = clipRows(k, spec, item, row);
          const epilogue = new Epilogue(k, spec.epilogue, [item, row]);
          const pixel = k.let(i32.const(0));
          const emitTile = (tile: Tile): void => {
            forChannels(k, spec, (channel) => {
              const results = combineTaps(k, spec, tile, rows, pixel, channel);
              epilogue.store(results, pixel, channel, Math.min(spec.vectors * k.lanes, spec.channels));
            });
            k.increment(pixel, tile.pixels);
          };
          const { left, middle, right } = spec.tiles;
          left.forEach(emitTile);
          if (middle)
            k.repeat(
              k.argument((args) => args.middleTiles),
              () => emitTile(middle),
            );
          right.forEach(emitTile);
        });
      },
    );
  },
};

function clipRows(k: Builder, spec: WindowSpec, item: Int, row: Int): WindowRows {
  const vertical = (field: keyof WindowAxis): Int => k.argument(({ axes }) => axes[0][field]);
  const dilation = k.let(vertical('dilation'));
  const top = k.let(i32.sub(i32.mul(row, vertical('stride')), vertical('padBefore')));
  const tapsAbove = (imageRow: Int): Int =>
    k.let(i32.divUnsigned(i32.add(k.max(i32.sub(imageRow, top), 0), i32.sub(dilation, 1)), dilation));
  const first = tapsAbove(i32.const(0));
  const end = k.min(tapsAbove(vertical('input')), vertical('taps'));
  const rowStart = k.addressOf(({ image }) => image, [item, advanced(top, first, dilation)]);
  return {
    count: k.let(i32.sub(end, first)),
    image: k.let(
      i32.sub(
        rowStart,
        k.argument(({ axes }) => axes[1].padBefore * spec.pixelBytes),
      ),
    ),
    weights: k.let(
      advanced(
        k.argument(({ weights }) => weights ?? 0),
        first,
        weightRowBytes(spec),
      ),
    ),
  };
}

const weightRowBytes = (spec: WindowSpec): number => spec.horizontal.taps * spec.channels * ELEMENT_BYTES;

/** Goes through the channels a tile at a time. The last vector moves back to end at the last channel. */
function forChannels(k: Builder, { channels, vectors }: WindowSpec, body: (channel: Int) => void): void {
  const last = Math.max(0, channels - k.lanes);
  k.for(0, channels, vectors * k.lanes, (channel) =>
    body(channels % k.lanes === 0 ? channel : k.min(channel, last)),
  );
}

/** Gives the vectors for each pixel of the tile that starts at `pixel`. */
function combineTaps(
  k: Builder,
  spec: WindowSpec,
  tile: Tile,
  rows: WindowRows,
  pixel: Int,
  channel: Int,
): VecVariable[][] {
  const { pixelBytes, horizontal, isWeighted } = spec;
  const { combine, identity } = WINDOW_COMBINERS[spec.combine];
  const results = range(tile.pixels).map(() => range(spec.vectors).map(() => k.let(k.float(identity))));
  const channelOffset = k.let(i32.mul(channel, ELEMENT_BYTES));
  const firstColumn = i32.add(i32.mul(pixel, horizontal.stride), tile.from);
  const image = k.let(advanced(i32.add(rows.image, channelOffset), firstColumn, pixelBytes));
  const weights = k.let(i32.add(rows.weights, channelOffset));
  const rowStep = k.argument((args) => args.axes[0].dilation * args.image.strides[1] * ELEMENT_BYTES);

  const combineRow = (vector: number): void => {
    const offset = vector * k.vectorBytes;
    const columns: Vec[] = [];
    for (let tap = 0; tap < horizontal.taps; tap++) {
      const weight = isWeighted && k.let(v128.load(weights, offset + tap * spec.channels * ELEMENT_BYTES));
      for (let index = 0; index < tile.pixels; index++) {
        const column = index * horizontal.stride + tap * horizontal.dilation;
        if (column < tile.from || column >= tile.to) continue;
        columns[column] ??= k.let(v128.load(image, offset + (column - tile.from) * pixelBytes));
        const [x, result] = [columns[column], results[index][vector]];
        k.set(result, weight ? multiplyAdd(k, x, weight, result) : emitOperation(k, combine, [result, x]));
      }
    }
  };
  k.for(0, rows.count, 1, () => {
    range(spec.vectors).forEach(combineRow);
    k.increment(image, rowStep);
    if (isWeighted) k.increment(weights, weightRowBytes(spec));
  });
  return results;
}
