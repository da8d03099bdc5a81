// The kernel for matrix products and convolutions. A task is a few rows against a block of columns that fits
// the cache; it goes through the block a register tile at a time, and each tile sums over the whole depth.
// Rows and depth may each be several strided axes, so a convolution reads its patches where they lie.

import { ELEMENT_BYTES, type PackedProduct, type View, viewsOf } from '@tensorweave/compiler';
import { sizeOf } from '@tensorweave/tensor';
import { multiplyAdd } from '../assembler/features.js';
import type { IntVariable, VecVariable } from '../assembler/function-builder.js';
import type { InstructionSet } from '../assembler/instruction-set.js';
import { type Int, i32, v128 } from '../assembler/instructions.js';
import { CACHE_LINE_BYTES } from '../memory/heap.js';
import { Epilogue, type EpilogueArgs, type EpilogueSpec, epilogueSpec } from './epilogue.js';
import { bindKernel, type KernelFamily, type Launch } from './kernel.js';
import { advanced, type KernelBuilder } from './kernel-builder.js';
import { range } from './range.js';

/** How much of the right operand a task goes through; it should stay in the second-level cache. */
const BLOCK_BYTES = 128 * 1024;
/** Wide tiles have more work in each step. */
const UNROLL = { narrow: 8, wide: 4 };
/** Fewer vectors of sums than this leave the processor waiting for each addition. */
const MIN_SUMS = 8;

interface ProductSpec {
  readonly batchRank: number;
  readonly rowRank: number;
  readonly depthRank: number;
  readonly tileRows: number;
  readonly tilePanels: number;
  readonly panelWidth: number;
  /** The columns of the last tile, if it is not full. */
  readonly leftoverColumns: number;
  /** Whether each operand is read from consecutive addresses along the innermost depth axis. */
  readonly denseLeft: boolean;
  readonly denseRight: boolean;
  readonly prefetchBytes: number;
  readonly epilogue: EpilogueSpec;
}

interface ProductArgs extends EpilogueArgs {
  readonly left: View;
  readonly right: View;
  readonly rows: number;
  readonly columns: number;
  /** In a band. */
  readonly rowTiles: number;
  readonly blockColumns: number;
  /** The batch dims, and then the numbers of bands and of blocks. */
  readonly groups: readonly number[];
}

type Builder = KernelBuilder<ProductArgs>;

const leftView = ({ left }: ProductArgs): View => left;
const rightView = ({ right }: ProductArgs): View => right;

export function productLaunch(step: PackedProduct, isa: InstructionSet): Launch {
  const { left, right, rowRank, dims } = step;
  const batchRank = dims.length - 2;
  const [rows, columns] = dims.slice(batchRank);
  const [panels, depth, panelWidth] = right.dims.slice(batchRank);
  const tileRows = isa.tileRows(rows, panelWidth);
  // A tile of few rows is made wider, to have enough independent sums, while a row of the panels fits in registers too.
  const vectors = Math.min(MIN_SUMS / tileRows, (isa.registers - 3) / (tileRows + 1));
  const tilesAcross = Math.ceil(panels / Math.max(1, Math.floor((vectors * isa.lanes) / panelWidth)));
  const tilePanels = Math.ceil(panels / tilesAcross);
  const tileWidth = tilePanels * panelWidth;
  const blockColumns = tileWidth * Math.ceil(BLOCK_BYTES / (depth * tileWidth * ELEMENT_BYTES));
  const blocks = Math.ceil(columns / blockColumns);
  const { bands = 1, prefetchBytes = 0 } = isa.traffic?.(step, tileRows, blocks) ?? {};
  const groups = [...dims.slice(0, batchRank), bands, blocks];
  const rowTiles = Math.ceil(rows / tileRows / bands);
  const spec: ProductSpec = {
    batchRank,
    rowRank,
    depthRank: left.dims.length - batchRank - rowRank,
    tileRows,
    tilePanels,
    panelWidth,
    leftoverColumns: columns % tileWidth,
    denseLeft: left.strides.at(-1) === 1,
    denseRight: right.strides.at(-2) === panelWidth,
    prefetchBytes,
    epilogue: epilogueSpec(step),
  };
  const args: ProductArgs = {
    left,
    right,
    operands: viewsOf(step),
    rows,
    columns,
    rowTiles,
    blockColumns,
    groups,
  };
  return {
    ...bindKernel(isa, PRODUCT, spec, args),
    tasks: sizeOf(groups) * rowTiles,
    cycles: (sizeOf(dims) * (depth + 4)) / (1.5 * isa.lanes),
  };
}

const PRODUCT: KernelFamily<ProductSpec, ProductArgs> = {
  name: 'product',
  generate(k, spec) {
    const { batchRank, tileRows, tilePanels, panelWidth, leftoverColumns } = spec;
    const tileWidth = tilePanels * panelWidth;
    const columns = k.argument((args) => args.columns);
    const blockColumns = k.argument((args) => args.blockColumns);
    const rowTiles = k.argument((args) => args.rowTiles);

    k.forTasks(rowTiles, (group, firstTile, endTile) => {
      const indices = k.unravel(group, batchRank + 2, (args, axis) => args.groups[axis]);
      const batch = indices.slice(0, batchRank);
      const [left, right] = [leftView, rightView].map((view) => k.let(k.addressOf(view, batch)));
      const epilogue = new Epilogue(k, spec.epilogue, batch);
      const firstColumn = k.let(i32.mul(indices[batchRank + 1], blockColumns));
      const endColumn = k.min(i32.add(firstColumn, blockColumns), columns);
      const earlierTiles = k.let(i32.mul(indices[batchRank], rowTiles));
      const tilesLeft = i32.sub(
        k.argument((args) => Math.ceil(args.rows / tileRows)),
        earlierTiles,
      );

      k.for(firstTile, k.min(endTile, tilesLeft), 1, (tile) => {
        // The last tile moves back to end at the last row.
        const row = k.min(
          i32.mul(i32.add(earlierTiles, tile), tileRows),
          k.argument((args) => args.rows - tileRows),
        );
        const rowStarts = locateRows(k, spec, left, row);
        k.for(firstColumn, endColumn, tileWidth, (column) => {
          const panels = locatePanels(k, spec, right, column);
          const sums = sumOverDepth(k, spec, rowStarts, panels, locateAhead(k, spec, panels[0], tile));
          const store = (count: number) => () => epilogue.store(sums, row, column, count);
          if (leftoverColumns === 0) store(tileWidth)();
          else k.if(i32.le(i32.add(column, tileWidth), columns), store(tileWidth), store(leftoverColumns));
        });
      });
    });
  },
};

/** Where each row of the tile that starts at `row` begins. */
function locateRows(k: Builder, { batchRank, rowRank, tileRows }: ProductSpec, left: Int, row: Int): Int[] {
  const steps = range(rowRank).map((axis) => k.stride(leftView, batchRank + axis));
  const unravel = (index: Int): Int[] =>
    k.unravel(index, rowRank, (args, axis) => args.left.dims[batchRank + axis]);
  const addressOf = (indices: Int[]): Int =>
    indices.reduce((sum, index, axis) => advanced(sum, index, steps[axis]), left);

  const indices = unravel(row);
  const first = k.let(addressOf(indices));
  const starts = range(tileRows).map((offset) => k.let(advanced(first, offset, steps[rowRank - 1])));
  if (rowRank > 1) {
    const lastFitting = k.argument((args) => args.left.dims[batchRank + rowRank - 1] - tileRows);
    // The tile runs over the end of the innermost axis, so its rows are not evenly spaced.
    k.if(i32.gt(indices[rowRank - 1], lastFitting), () => {
      for (let offset = 1; offset < tileRows; offset++)
        k.set(starts[offset], addressOf(unravel(i32.add(row, offset))));
    });
  }
  return starts;
}

/** Where each panel of the tile that starts at `column` begins. Past the end, the last panel is read again. */
function locatePanels(k: Builder, spec: ProductSpec, right: Int, column: Int): IntVariable[] {
  const first = k.let(i32.divUnsigned(column, spec.panelWidth));
  const last = k.argument((args) => args.right.dims[spec.batchRank] - 1);
  const step = k.stride(rightView, -3);
  return range(spec.tilePanels).map((panel) =>
    k.let(advanced(right, panel === 0 ? first : k.min(i32.add(first, panel), last), step)),
  );
}

/** Where a tile's share begins, of the panel that is a block further on. The next layer's weights follow the last. */
function locateAhead(
  k: Builder,
  { prefetchBytes }: ProductSpec,
  panel: Int,
  tile: Int,
): IntVariable | undefined {
  if (prefetchBytes === 0) return undefined;
  const depthTimes = (bytes: (args: ProductArgs) => number): Int =>
    k.argument((args) => (args.right.dims.at(-2) as number) * bytes(args));
  const next = i32.add(
    panel,
    depthTimes((args) => args.blockColumns * ELEMENT_BYTES),
  );
  return k.let(
    advanced(
      next,
      tile,
      depthTimes(() => prefetchBytes),
    ),
  );
}

/** Gives the sums of one tile, as a list of rows of vectors. */
function sumOverDepth(
  k: Builder,
  spec: ProductSpec,
  rowStarts: Int[],
  panels: IntVariable[],
  ahead: IntVariable | undefined,
): VecVariable[][] {
  const vectors = (spec.tilePanels * spec.panelWidth) / k.lanes;
  const sums = rowStarts.map(() => range(vectors).map(() => k.let(k.float(0))));
  const visit = (axis: number, offset: Int | undefined): void => {
    const count = k.argument((args) => args.left.dims.at(axis) as number);
    if (axis === -1) {
      const rows = rowStarts.map((start) => k.let(offset ? i32.add(start, offset) : start));
      sumOverRun(k, spec, sums, rows, panels, count, ahead);
      return;
    }
    const inner = k.let(offset ?? i32.const(0));
    k.repeat(count, () => {
      visit(axis + 1, inner);
      k.increment(inner, k.stride(leftView, axis));
      if (axis !== -2) return;
      const runBytes = k.argument(
        (args) => (args.left.dims.at(-1) as number) * (args.right.strides.at(-2) as number) * ELEMENT_BYTES,
      );
      for (const panel of panels) k.increment(panel, runBytes);
    });
  };
  visit(-spec.depthRank, undefined);
  return sums;
}

/** The inner loop: adds `count` outer products of a column of the left operand and a row of the right one. */
function sumOverRun(
  k: Builder,
  spec: ProductSpec,
  sums: VecVariable[][],
  rows: IntVariable[],
  panelStarts: Int[],
  count: Int,
  ahead: IntVariable | undefined,
): void {
  const panels = panelStarts.map((start) => k.let(start));
  const panelBytes = spec.panelWidth * ELEMENT_BYTES;
  const leftStep = spec.denseLeft ? ELEMENT_BYTES : k.let(k.stride(leftView, -1));
  const rightStep = spec.denseRight ? panelBytes : k.let(k.stride(rightView, -2));
  const cursors = [
    ...rows.map((pointer) => ({ pointer, step: leftStep })),
    ...panels.map((pointer) => ({ pointer, step: rightStep })),
    ...(ahead ? [{ pointer: ahead, step: spec.prefetchBytes }] : []),
  ];

  const { wide } = k.isa;
  k.repeatUnrolled(count, wide ? UNROLL.wide : UNROLL.narrow, cursors, (offsetFor) => {
    const offset = offsetFor(spec.prefetchBytes);
    if (wide && ahead && offset % CACHE_LINE_BYTES === 0) k.do(wide.prefetch(ahead, offset));
    const rights = panels.flatMap((panel) =>
      range(spec.panelWidth / k.lanes).map((vector) =>
        k.let(v128.load(panel, offsetFor(rightStep) + vector * k.vectorBytes)),
      ),
    );
    for (const [row, rowSums] of sums.entries()) {
      const left = k.let(v128.load32Splat(rows[row], offsetFor(leftStep)));
      for (const [vector, sum] of rowSums.entries()) k.set(sum, multiplyAdd(k, left, rights[vector], sum));
    }
  });
}
