// The matrix product behind MatMul, Einsum and the convolutions. Floats are multiplied and summed in float64.
import { type DType, isFloating, type NumberArray } from '@tensorweave/tensor';
import type { KernelContext } from '../kernel.js';
import { type Arithmetic, arithmeticOf, type Value, type Workspace } from '../support/arithmetic.js';

/** Element (i, j) is `values[offset + i * rowStride + j * columnStride]`. */
export interface MatrixView<Values = Readonly<Workspace>> {
  readonly values: Values;
  readonly offset: number;
  readonly rowStride: number;
  readonly columnStride: number;
}

export function matrixView<Values>(values: Values, offset: number, rowStride: number): MatrixView<Values> {
  return { values, offset, rowStride, columnStride: 1 };
}

export function transposedView<Values>(view: MatrixView<Values>): MatrixView<Values> {
  const { values, offset, rowStride, columnStride } = view;
  return { values, offset, rowStride: columnStride, columnStride: rowStride };
}

/** The sizes of a product of a `rows` × `inner` matrix and an `inner` × `columns` one. */
export interface ProductSize {
  readonly rows: number;
  readonly inner: number;
  readonly columns: number;
}

/** Adds `a` × `b` to `sums`, whose rows are contiguous. For a float dtype, `sums` is over a Float64Array. */
export function addProduct(
  dtype: DType,
  size: ProductSize,
  a: MatrixView,
  b: MatrixView,
  sums: MatrixView<Workspace>,
  context: KernelContext,
): void {
  if (!isFloating(dtype)) {
    addAnyProduct(arithmeticOf(dtype), size, a, b, sums, context);
    return;
  }
  const isThin = size.rows < TILE || size.columns < TILE;
  const add = !isThin
    ? addTiledProduct
    : b.columnStride === 1 && size.columns >= TILE
      ? addByRows
      : addByDots;
  add(size, a as FloatView, b as FloatView, sums as SumView, context);
}

type FloatView = MatrixView<NumberArray>;
type SumView = MatrixView<Float64Array>;

function addAnyProduct(
  { add, multiply }: Arithmetic,
  { rows, inner, columns }: ProductSize,
  a: MatrixView,
  b: MatrixView,
  sums: MatrixView<Workspace>,
  context: KernelContext,
): void {
  for (let i = 0; i < rows; i++) {
    context.checkDeadline();
    const row = sums.offset + i * sums.rowStride;
    for (let k = 0; k < inner; k++) {
      const factor: Value = a.values[a.offset + i * a.rowStride + k * a.columnStride];
      for (let j = 0, from = b.offset + k * b.rowStride; j < columns; j++, from += b.columnStride) {
        sums.values[row + j] = add(sums.values[row + j], multiply(factor, b.values[from]));
      }
    }
  }
}

/** Scales and adds the contiguous rows of `b`, four at a time to save on loading and storing sums. */
function addByRows({ rows, inner, columns }: ProductSize, a: FloatView, b: FloatView, sums: SumView): void {
  const { values: left, columnStride: leftStep } = a;
  const { values: right, rowStride: rightStep } = b;
  const output = sums.values;
  for (let i = 0; i < rows; i++) {
    const start = sums.offset + i * sums.rowStride;
    const end = start + columns;
    let p = a.offset + i * a.rowStride;
    let k = 0;
    for (; k + 4 <= inner; k += 4, p += 4 * leftStep) {
      const a0 = left[p];
      const a1 = left[p + leftStep];
      const a2 = left[p + 2 * leftStep];
      const a3 = left[p + 3 * leftStep];
      for (let to = start, q = b.offset + k * rightStep; to < end; to++, q++) {
        output[to] +=
          a0 * right[q] +
          a1 * right[q + rightStep] +
          a2 * right[q + 2 * rightStep] +
          a3 * right[q + 3 * rightStep];
      }
    }
    for (; k < inner; k++, p += leftStep) {
      for (let to = start, q = b.offset + k * rightStep; to < end; to++, q++)
        output[to] += left[p] * right[q];
    }
  }
}

function addByDots({ rows, inner, columns }: ProductSize, a: FloatView, b: FloatView, sums: SumView): void {
  const { values: left, columnStride: leftStep } = a;
  const { values: right, rowStride: rightStep } = b;
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < columns; j++) {
      let sum = 0;
      let p = a.offset + i * a.rowStride;
      let q = b.offset + j * b.columnStride;
      for (let k = 0; k < inner; k++, p += leftStep, q += rightStep) sum += left[p] * right[q];
      sums.values[sums.offset + i * sums.rowStride + j] += sum;
    }
  }
}

/** The side of the tile of sums that stays in registers. */
const TILE = 4;
/** The side of the block of `b` that stays in cache while every row of `a` passes by. */
const BLOCK = 256;
/** Where the strip of `a` and the finished tile follow the block of `b` in the scratch array. */
const STRIP_AT = BLOCK * BLOCK;
const TILE_AT = STRIP_AT + TILE * BLOCK;

let scratch: Float64Array | undefined;

/** Operands are first copied to one array in the order of use, so the hot loop sees one type and no strides. */
function addTiledProduct(
  { rows, inner, columns }: ProductSize,
  a: FloatView,
  b: FloatView,
  sums: SumView,
  context: KernelContext,
): void {
  scratch ??= new Float64Array(TILE_AT + TILE * TILE);
  const packed = scratch;
  const output = sums.values;
  const columnsOfB = transposedView(b);
  for (let k = 0; k < inner; k += BLOCK) {
    const depth = Math.min(BLOCK, inner - k);
    for (let first = 0; first < columns; first += BLOCK) {
      context.checkDeadline();
      const end = Math.min(first + BLOCK, columns);
      for (let j = first; j < end; j += TILE)
        packStrip(columnsOfB, j, end, k, depth, packed, (j - first) * depth);
      for (let i = 0; i < rows; i += TILE) {
        packStrip(a, i, rows, k, depth, packed, STRIP_AT);
        const height = Math.min(TILE, rows - i);
        for (let j = first; j < end; j += TILE) {
          multiplyStrips(packed, (j - first) * depth, depth);
          const width = Math.min(TILE, end - j);
          for (let row = 0; row < height; row++) {
            const to = sums.offset + (i + row) * sums.rowStride + j;
            for (let column = 0; column < width; column++)
              output[to + column] += packed[TILE_AT + row * TILE + column];
          }
        }
      }
    }
  }
}

/** Interleaves `depth` columns of TILE rows. Rows from `endRow` on are left stale, as their sums are never used. */
function packStrip(
  { values, offset, rowStride, columnStride }: FloatView,
  firstRow: number,
  endRow: number,
  firstColumn: number,
  depth: number,
  packed: Float64Array,
  at: number,
): void {
  for (let row = 0; row < TILE && firstRow + row < endRow; row++) {
    let from = offset + (firstRow + row) * rowStride + firstColumn * columnStride;
    for (let k = 0; k < depth; k++, from += columnStride) packed[at + k * TILE + row] = values[from];
  }
}

/** Multiplies the strip of `a` by that of `b` at `strip`, two rows at a time, which is what 16 registers hold. */
function multiplyStrips(packed: Float64Array, strip: number, depth: number): void {
  for (let row = 0; row < TILE; row += 2) {
    let s0 = 0;
    let s1 = 0;
    let s2 = 0;
    let s3 = 0;
    let t0 = 0;
    let t1 = 0;
    let t2 = 0;
    let t3 = 0;
    const end = strip + depth * TILE;
    for (let p = STRIP_AT + row, q = strip; q < end; p += TILE, q += TILE) {
      const upper = packed[p];
      const lower = packed[p + 1];
      const b0 = packed[q];
      const b1 = packed[q + 1];
      const b2 = packed[q + 2];
      const b3 = packed[q + 3];
      s0 += upper * b0;
      s1 += upper * b1;
      s2 += upper * b2;
      s3 += upper * b3;
      t0 += lower * b0;
      t1 += lower * b1;
      t2 += lower * b2;
      t3 += lower * b3;
    }
    const to = TILE_AT + row * TILE;
    packed[to] = s0;
    packed[to + 1] = s1;
    packed[to + 2] = s2;
    packed[to + 3] = s3;
    packed[to + 4] = t0;
    packed[to + 5] = t1;
    packed[to + 6] = t2;
    packed[to + 7] = t3;
  }
}
