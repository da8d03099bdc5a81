// Gaussian elimination and its kin on one real or complex matrix, in float64.
import { type Complex, type DType, isComplex } from '@tensorweave/tensor';
import type { KernelContext } from '../kernel.js';
import { type Arithmetic, arithmeticOf, type Value, type Workspace } from '../support/arithmetic.js';
import { abs } from './complex.js';

export const magnitude = (value: Value): number =>
  typeof value === 'number' ? Math.abs(value) : abs(value as Complex);
export const realPart = (value: Value): number => (typeof value === 'number' ? value : (value as Complex).re);

/** A row-major matrix that algorithms work on in place. */
export class Matrix {
  readonly field: Arithmetic;
  readonly values: Workspace;

  /** A matrix of zeros. */
  constructor(
    readonly dtype: DType,
    readonly rows: number,
    readonly columns: number,
  ) {
    this.field = arithmeticOf(dtype);
    this.values = this.field.filled(rows * columns, this.field.zero);
  }

  static from(
    dtype: DType,
    rows: number,
    columns: number,
    element: (row: number, column: number) => Value,
  ): Matrix {
    const matrix = new Matrix(dtype, rows, columns);
    for (let i = 0; i < rows; i++) for (let j = 0; j < columns; j++) matrix.set(i, j, element(i, j));
    return matrix;
  }

  get(row: number, column: number): Value {
    return this.values[row * this.columns + column];
  }

  set(row: number, column: number, value: Value): void {
    this.values[row * this.columns + column] = value;
  }

  adjoint(): Matrix {
    return Matrix.from(this.dtype, this.columns, this.rows, (i, j) => this.field.conjugate(this.get(j, i)));
  }

  times(other: Matrix, context: KernelContext): Matrix {
    const { subtract, zero } = this.field;
    const product = new Matrix(this.dtype, this.rows, other.columns);
    for (let i = 0; i < this.rows; i++) {
      context.checkDeadline();
      for (let k = 0; k < this.columns; k++)
        product.subtractRow(i, k, subtract(zero, this.get(i, k)), 0, other);
    }
    return product;
  }

  /** With each column scaled by its factor. */
  timesDiagonal(factor: (column: number) => number): Matrix {
    const { fromNumber, multiply } = this.field;
    return Matrix.from(this.dtype, this.rows, this.columns, (i, j) =>
      multiply(this.get(i, j), fromNumber(factor(j))),
    );
  }

  /** The greatest magnitude of an element; NaN if any is. */
  largest(): number {
    let largest = 0;
    for (let i = 0; i < this.values.length; i++) largest = Math.max(largest, magnitude(this.values[i]));
    return largest;
  }

  swapRows(a: number, b: number): void {
    for (let j = 0; a !== b && j < this.columns; j++) {
      const value = this.get(a, j);
      this.set(a, j, this.get(b, j));
      this.set(b, j, value);
    }
  }

  divideRow(row: number, divisor: Value): void {
    for (let j = 0; j < this.columns; j++) this.set(row, j, this.field.divide(this.get(row, j), divisor));
  }

  /** Takes `factor` times row `source` of `other` from row `target`, from `firstColumn` on. */
  subtractRow(target: number, source: number, factor: Value, firstColumn = 0, other: Matrix = this): void {
    const { columns, field, values } = this;
    const [to, from] = [target * columns, source * columns];
    if (isComplex(this.dtype)) {
      for (let j = firstColumn; j < columns; j++)
        values[to + j] = field.subtract(values[to + j], field.multiply(factor, other.values[from + j]));
      return;
    }
    // Nearly all the work is here, so real numbers get a loop with no calls.
    const numbers = values as Float64Array;
    const others = other.values as Float64Array;
    for (let j = firstColumn; j < columns; j++) numbers[to + j] -= (factor as number) * others[from + j];
  }
}

/**
 * Makes the square `a` upper triangular, with partial pivoting, and does the same to the rows of `rhs`.
 * Below the diagonal it leaves the L of an LU factorization. Gives the row that each row was swapped with, in turn.
 */
export function eliminate(a: Matrix, rhs: Matrix | undefined, context: KernelContext): number[] {
  const pivots: number[] = [];
  for (let k = 0; k < a.rows; k++) {
    context.checkDeadline();
    let pivot = k;
    for (let i = k + 1; i < a.rows; i++) if (magnitude(a.get(i, k)) > magnitude(a.get(pivot, k))) pivot = i;
    pivots.push(pivot);
    if (magnitude(a.get(pivot, k)) === 0) continue;
    a.swapRows(k, pivot);
    rhs?.swapRows(k, pivot);
    for (let i = k + 1; i < a.rows; i++) {
      const factor = a.field.divide(a.get(i, k), a.get(k, k));
      a.set(i, k, factor);
      a.subtractRow(i, k, factor, k + 1);
      rhs?.subtractRow(i, k, factor);
    }
  }
  return pivots;
}

/** Replaces `rhs` with the x for which `a` x = `rhs`, reading only one triangle of `a`. */
export function substitute(a: Matrix, isLower: boolean, rhs: Matrix, context: KernelContext): void {
  const last = a.rows - 1;
  for (let step = 0; step <= last; step++) {
    context.checkDeadline();
    const row = isLower ? step : last - step;
    const [start, end] = isLower ? [0, row] : [row + 1, a.rows];
    for (let solved = start; solved < end; solved++) rhs.subtractRow(row, solved, a.get(row, solved));
    rhs.divideRow(row, a.get(row, row));
  }
}

/** The lower triangular L for which L Lᴴ = `a`, from the lower triangle of `a`. NaN unless `a` is positive definite. */
export function cholesky(a: Matrix, context: KernelContext): Matrix {
  const { field, rows } = a;
  // Row operations build Lᴴ from the upper triangle of the adjoint.
  const upper = a.adjoint();
  for (let k = 0; k < rows; k++) {
    context.checkDeadline();
    const pivot = realPart(upper.get(k, k));
    if (pivot <= 0) {
      for (let i = 0; i < upper.values.length; i++) upper.values[i] = field.fromNumber(Number.NaN);
      break;
    }
    upper.set(k, k, field.fromNumber(pivot));
    upper.divideRow(k, field.fromNumber(Math.sqrt(pivot)));
    for (let i = k + 1; i < rows; i++) upper.subtractRow(i, k, field.conjugate(upper.get(k, i)), i);
  }
  const lower = upper.adjoint();
  for (let i = 0; i < rows; i++) for (let j = i + 1; j < rows; j++) lower.set(i, j, field.zero);
  return lower;
}

/** Ones on the diagonal. */
export function identity(dtype: DType, rows: number, columns = rows): Matrix {
  const matrix = new Matrix(dtype, rows, columns);
  for (let k = 0; k < Math.min(rows, columns); k++) matrix.set(k, k, matrix.field.one);
  return matrix;
}

/** The reflection I - `tau` v vᴴ, where `v` is 0 before row `first` and `vector` from there on. */
interface Reflection {
  readonly first: number;
  readonly vector: readonly Value[];
  readonly tau: Value;
}

function reflect(a: Matrix, { first, vector, tau }: Reflection): void {
  const { add, conjugate, multiply, subtract, zero } = a.field;
  for (let j = first; j < a.columns; j++) {
    let dot = zero;
    for (let i = 0; i < vector.length; i++)
      dot = add(dot, multiply(conjugate(vector[i]), a.get(first + i, j)));
    const factor = multiply(tau, dot);
    for (let i = 0; i < vector.length; i++)
      a.set(first + i, j, subtract(a.get(first + i, j), multiply(factor, vector[i])));
  }
}

/** Turns `a` into the R of a = QR by Householder reflections, with LAPACK's signs. Gives the first `width` columns of Q. */
export function householderQr(a: Matrix, width: number, context: KernelContext): Matrix {
  const { conjugate, divide, fromNumber, one, subtract, zero } = a.field;
  const inverses: Reflection[] = [];
  for (let k = 0; k < Math.min(a.rows, a.columns); k++) {
    context.checkDeadline();
    const column = Array.from({ length: a.rows - k }, (_, i) => a.get(k + i, k));
    const [head] = column;
    const norm = column.reduce<number>((sum, value) => Math.hypot(sum, magnitude(value)), 0);
    const isReal = magnitude(subtract(head, conjugate(head))) === 0;
    if (isReal && column.every((value, i) => i === 0 || magnitude(value) === 0)) continue;
    const diagonal = fromNumber(realPart(head) >= 0 ? -norm : norm);
    const vector = column.map((value, i) => (i === 0 ? one : divide(value, subtract(head, diagonal))));
    const tau = divide(subtract(diagonal, head), diagonal);
    reflect(a, { first: k, vector, tau: conjugate(tau) });
    for (let i = k; i < a.rows; i++) a.set(i, k, i === k ? diagonal : zero);
    inverses.push({ first: k, vector, tau });
  }
  const q = identity(a.dtype, a.rows, width);
  for (const reflection of inverses.reverse()) {
    context.checkDeadline();
    reflect(q, reflection);
  }
  return q;
}
